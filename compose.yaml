name: watchfloor

services:
  watchfloor:
    build: .
    restart: unless-stopped
    # On loopback only, as the server speaks plain HTTP.
    ports: ["127.0.0.1:8080:8080"]
    environment:
      WATCHFLOOR_DATABASE_URL: postgres://watchfloor@postgres/watchfloor
      # Apart from the address, so that the password may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD, for instance in a file named .env}
      WATCHFLOOR_BASE_URL: ${WATCHFLOOR_BASE_URL:-http://127.0.0.1:8080}
    stop_grace_period: 20s
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: watchfloor
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, which the image's temporary server of the first start does not answer.
      test: pg_isready -h 127.0.0.1 -U watchfloor
      interval: 2s
      retries: 30

volumes:
  postgres:
