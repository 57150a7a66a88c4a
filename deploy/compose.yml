# Two workers on one PostgreSQL. It reads two files in this folder, as docs/install.md describes:
# sdkshift.env from `sdkshift register`, and .env with POSTGRES_PASSWORD.
name: sdkshift

services:
  worker:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: sdkshift.env
    environment:
      DATABASE_URL: postgres://sdkshift@postgres/sdkshift
      PGPASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in deploy/.env}
    # One port for each worker, for a reverse proxy that adds TLS.
    ports:
      - 127.0.0.1:3000-3001:3000
    deploy:
      replicas: 2
      resources:
        limits:
          memory: 6g
          pids: 2048
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges:true
    stop_grace_period: 30s
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: sdkshift
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in deploy/.env}
    volumes:
      - queue:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sdkshift]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  queue:
