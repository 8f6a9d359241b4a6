# MinIO and the Thrift Server for one machine. The server asks for no password, so every port is
# published on loopback only.
#
#   export MINIO_ROOT_PASSWORD=...
#   docker compose --file docker/compose.yaml up --build
name: docberg

services:
  minio:
    image: quay.io/minio/minio:RELEASE.2025-01-20T14-49-07Z
    # A folder that is there at the first start becomes a bucket.
    entrypoint: ["sh", "-c", "mkdir -p /data/landing && exec minio server /data --console-address :9001"]
    environment:
      MINIO_ROOT_USER: docberg
      MINIO_ROOT_PASSWORD: ${MINIO_ROOT_PASSWORD:?set it to 8 characters or more}
      MINIO_UPDATE: "off"
    ports:
      - 127.0.0.1:9000:9000
      - 127.0.0.1:9001:9001
    volumes:
      - objects:/data
    healthcheck:
      test: ["CMD", "mc", "ready", "local"]
      interval: 5s

  thrift-server:
    image: docberg
    build:
      context: ..
      dockerfile: docker/Dockerfile
    entrypoint: ["thrift-server"]
    command:
      - --host
      - 0.0.0.0
      - --warehouse
      - /data/warehouse
      - --conf
      - spark.hadoop.fs.s3a.endpoint=http://minio:9000
      - --conf
      - spark.hadoop.fs.s3a.path.style.access=true
      - --conf
      - spark.hadoop.fs.s3a.endpoint.region=us-east-1
    environment:
      AWS_ACCESS_KEY_ID: docberg
      AWS_SECRET_ACCESS_KEY: ${MINIO_ROOT_PASSWORD:?set it to 8 characters or more}
      AWS_EC2_METADATA_DISABLED: "true"
    ports:
      - 127.0.0.1:10000:10000
    volumes:
      - warehouse:/data
    depends_on:
      minio:
        condition: service_healthy

volumes:
  objects:
  warehouse:
