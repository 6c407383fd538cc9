# From the top of the repository: docker build -f deploy/Dockerfile -t smarthome .
FROM python:3.11-slim-trixie AS build
WORKDIR /source
# By name, so that no .env can reach the image.
COPY pyproject.toml constraints.txt hatch_build.py README.md devctl.yaml ./
COPY adapters adapters
COPY devctl devctl
COPY funcdef funcdef
COPY smarthome smarthome
COPY templates templates
RUN python -m venv /opt/smarthome \
    && /opt/smarthome/bin/pip install --no-cache-dir --constraint constraints.txt '.[postgres,redis]'

FROM python:3.11-slim-trixie
# `backup` and `restore` use PostgreSQL's client, which must be no older than its server.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 smarthome \
    && install -d -o smarthome -m 700 /data
COPY --from=build /opt/smarthome /opt/smarthome
ENV PATH=/opt/smarthome/bin:$PATH PYTHONUNBUFFERED=1 SMARTHOME_DATA_DIR=/data SMARTHOME_LISTEN=0.0.0.0
USER smarthome
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["smarthome"]
CMD ["serve"]
