# Two workers on PostgreSQL and Redis, for a reverse proxy on this machine. One household needs only the Dockerfile.
# Settings go in deploy/.env, which must have POSTGRES_PASSWORD (letters and digits).
name: smarthome

services:
  smarthome:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [serve, --workers, "2"]
    env_file: .env
    environment:
      DATABASE_URL: postgres://smarthome:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/smarthome
      REDIS_URL: redis://redis/0
      SMARTHOME_PROXIES: 172.28.57.1 # this machine, as the containers see it
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
    init: true
    stop_grace_period: 40s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: smarthome
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, smarthome]
      interval: 5s
    restart: unless-stopped

  redis:
    image: redis:7
    command: [redis-server, --save, ""] # it holds nothing that must last
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{subnet: 172.28.57.0/24, gateway: 172.28.57.1}]

volumes:
  data:
  postgres:
