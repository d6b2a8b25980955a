# The shop in containers: docker compose up --build --wait
# No secret is built in. The first start makes random ones in the "secrets" volume, and the operator API and console
# stay off unless ONCE_OPERATOR_TOKEN is set. See docs/containers.md.
name: once

x-health: &health
  interval: 5s
  timeout: 10s
  retries: 12
  start_period: 60s

x-service: &service
  build: .
  restart: unless-stopped
  stop_grace_period: 60s
  volumes:
    - secrets:/secrets:ro
  depends_on:
    kafka:
      condition: service_healthy
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
    partners:
      condition: service_healthy

x-settings: &settings
  SPRING_CONFIG_IMPORT: configtree:/secrets/
  SPRING_KAFKA_BOOTSTRAP_SERVERS: kafka:19092
  SPRING_DATASOURCE_USERNAME: postgres
  SPRING_DATASOURCE_PASSWORD: $${database-password}
  ONCE_OPERATOR_TOKEN:

services:
  secrets:
    image: postgres:18
    entrypoint:
      - sh
      - -ec
      - |
        cd /secrets
        [ -s database-password ] || head -c 24 /dev/urandom | base64 > database-password
        [ -s shop.api-keys.local ] || head -c 24 /dev/urandom | base64 > shop.api-keys.local
        [ -s webhook-secret ] || echo "whsec_$$(head -c 24 /dev/urandom | base64)" > webhook-secret
    volumes:
      - secrets:/secrets

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports:
      - 127.0.0.1:9092:9092
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,CONTAINERS://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,CONTAINERS://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,CONTAINERS:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_RETENTION_MS: -1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_MESSAGE_MAX_BYTES: 10485760
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      <<: *health
      interval: 15s
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]

  postgres:
    image: postgres:18
    restart: unless-stopped
    ports:
      - 127.0.0.1:15439:5432
    environment:
      POSTGRES_PASSWORD_FILE: /secrets/database-password
    configs:
      - source: databases
        target: /docker-entrypoint-initdb.d/databases.sql
    volumes:
      - secrets:/secrets:ro
      - postgres:/var/lib/postgresql
    depends_on:
      secrets:
        condition: service_completed_successfully
    healthcheck:
      <<: *health
      # Over TCP, since the server that runs the first scripts listens on a socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]

  redis:
    image: redis:8
    restart: unless-stopped
    # It only keeps storms of repeated requests off the database, so it needs no disk.
    command: [redis-server, --save, ""]
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, ping]

  partners:
    build: .
    restart: unless-stopped
    command:
      - sh
      - -ec
      - >-
        SANDBOX_SECRET=$$(cat /secrets/webhook-secret) exec java -cp '/opt/once/lib/*' dev.once.stack.sandbox.Sandbox
        erp:9101:deduplicating settlement:9102:deduplicating logistics:9103:deduplicating
        notifications:9104:deduplicating gateway:9105:deduplicating
    environment:
      SANDBOX_ADDRESS: 0.0.0.0
    ports:
      - 127.0.0.1:9101-9105:9101-9105
    volumes:
      - secrets:/secrets:ro
    depends_on:
      secrets:
        condition: service_completed_successfully
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9105/stats"]

  consumer:
    <<: *service
    command: [java, -Xmx256m, -jar, /opt/once/services/consumer.jar]
    ports:
      - 127.0.0.1:8081:8081
    environment:
      <<: *settings
      SPRING_DATASOURCE_URL: jdbc:postgresql://postgres/consumer
      ONCE_DESTINATIONS_ERP_URL: http://partners:9101/erp
      ONCE_DESTINATIONS_ERP_SECRET: $${webhook-secret}
      ONCE_DESTINATIONS_ERP_DEDUPLICATES: "true"
      ONCE_DESTINATIONS_SETTLEMENT_URL: http://partners:9102/settlement
      ONCE_DESTINATIONS_SETTLEMENT_SECRET: $${webhook-secret}
      ONCE_DESTINATIONS_SETTLEMENT_DEDUPLICATES: "true"
      ONCE_DESTINATIONS_LOGISTICS_URL: http://partners:9103/logistics
      ONCE_DESTINATIONS_LOGISTICS_SECRET: $${webhook-secret}
      ONCE_DESTINATIONS_LOGISTICS_DEDUPLICATES: "true"
      ONCE_DESTINATIONS_NOTIFICATIONS_URL: http://partners:9104/notifications
      ONCE_DESTINATIONS_NOTIFICATIONS_SECRET: $${webhook-secret}
      ONCE_DESTINATIONS_NOTIFICATIONS_DEDUPLICATES: "true"
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8081/actuator/health/readiness"]

  producer:
    <<: *service
    command: [java, -Xmx256m, -jar, /opt/once/services/producer.jar]
    ports:
      - 127.0.0.1:8080:8080
    environment:
      <<: *settings
      SPRING_DATASOURCE_URL: jdbc:postgresql://postgres/producer
      SPRING_DATA_REDIS_URL: redis://redis:6379
      SHOP_CONSUMERURL: http://consumer:8081
      SHOP_CONSUMERKEY: $${shop.api-keys.local}
      ONCE_DESTINATIONS_GATEWAY_URL: http://partners:9105/gateway
      ONCE_DESTINATIONS_GATEWAY_SECRET: $${webhook-secret}
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/actuator/health/readiness"]

configs:
  databases:
    content: |
      create database consumer;
      create database producer;

volumes:
  secrets:
  kafka:
  postgres:
