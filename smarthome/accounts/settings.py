"""Django's and allauth's settings for logging in."""

LOGIN_APPS = ["allauth", "allauth.account"]

AUTH_USER_MODEL = "accounts.Person"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
LOGIN_REDIRECT_URL = "/"
