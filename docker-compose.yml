# docs/deploying.md says how to start this, and what goes into .env.

x-miwake: &miwake
  build:
    context: .
    args:
      EXTRA: ${MIWAKE_EXTRA:-}
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    MIWAKE_SECRET_KEY: ${MIWAKE_SECRET_KEY:?put a long random value in .env, as docs/deploying.md shows}
    MIWAKE_URL: ${MIWAKE_URL:-http://localhost:8000}
    MIWAKE_DATA_DIR: /data
    MIWAKE_STORE: /store
    DATABASE_URL: postgres://miwake@postgres:5432/miwake
    # Not in the URL, where some characters would have to be escaped.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a long random value in .env, as docs/deploying.md shows}
    REDIS_URL: redis://redis:6379/0
    TZ: ${TZ:-UTC}
  volumes:
    - store:/store
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *miwake
    command: [miwake, serve, --host, 0.0.0.0, --port, "8000", --no-worker]
    ports:
      - ${MIWAKE_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')
      interval: 10s
      timeout: 10s
      # An upgrade migrates first.
      start_period: 5m

  worker:
    <<: *miwake
    command: [miwake, worker]
    healthcheck:
      # The sweep touches this file each time that it has reached the database.
      test: [CMD-SHELL, find /data/worker.alive -mmin -1 | grep -q .]
      interval: 10s
      timeout: 10s
      start_period: 5m

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: miwake
      POSTGRES_DB: miwake
      POSTGRES_PASSWORD: *password
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C.UTF-8
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP, because the server that sets up a new volume already answers on the socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, miwake]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7
    restart: unless-stopped
    # It only wakes workers, so it keeps nothing.
    command: [redis-server, --port, "6379", --save, ""]
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

volumes:
  database:
  store:
