services:
  ragcause:
    build: .
    restart: unless-stopped
    init: true
    environment:
      # Where people reach the dashboard. It goes into links, such as the one that makes the first admin.
      RAGCAUSE_URL: ${RAGCAUSE_URL:-http://127.0.0.1:3000}
    ports:
      - 127.0.0.1:3000:3000
      - 127.0.0.1:4317:4317
      - 127.0.0.1:4318:4318
    volumes:
      - data:/data

volumes:
  data:
