from smarthome.core.asgi import App


def with_mcp(app: App) -> App:
    return app
