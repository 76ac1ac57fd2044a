# The pipeline with Grafana. Every published port is on 127.0.0.1. See docs/deployment.md.
name: pgtremor

x-logging: &logging
  driver: json-file
  options: {max-size: 10m, max-file: "2"}

x-pipeline: &pipeline
  logging: *logging
  build: {context: ., dockerfile: infra/Dockerfile, target: pipeline}

x-flink: &flink
  <<: *pipeline
  restart: unless-stopped
  environment:
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      taskmanager.numberOfTaskSlots: 2
      execution.checkpointing.dir: file:///var/lib/flink/checkpoints
      web.submit.enable: false
  volumes:
    - flink:/var/lib/flink

x-submitter: &submitter
  <<: *pipeline
  environment:
    PGTREMOR_KAFKA: kafka:19092
    PGTREMOR_FLINK: http://jobmanager:8081
  volumes:
    # To find the last checkpoint, which a JobManager that was restarted no longer knows of.
    - flink:/var/lib/flink:ro
    - ./infra/compose:/usr/share/pgtremor/compose:ro

# No check starts a JVM, which a benchmark on this machine would feel. Failures in the start period do not count.
x-often: &often
  start_period: 10m
  interval: 5s
  timeout: 10s
  retries: 6

services:
  kafka:
    image: apache/kafka:4.3.1
    logging: *logging
    restart: unless-stopped
    ports: ["127.0.0.1:${KAFKA_PORT:-9092}:9092"]
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:${KAFKA_PORT:-9092}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # The broker has no replica, so a power cut would otherwise lose records that it has acknowledged.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      <<: *often
      # The broker opens its port once it is ready to serve.
      test: [CMD, bash, -c, ": </dev/tcp/kafka/19092"]

  jobmanager:
    <<: *flink
    command: [jobmanager]
    ports: ["127.0.0.1:${FLINK_PORT:-8081}:8081"]
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -O, /dev/null, "http://localhost:8081/overview"]

  taskmanager:
    <<: *flink
    command: [taskmanager]
    depends_on:
      jobmanager: {condition: service_healthy}
    healthcheck:
      <<: *often
      test: [CMD-SHELL, "wget -q -O - http://jobmanager:8081/taskmanagers | grep -q slotsNumber"]

  jobs:
    <<: *submitter
    entrypoint: [pgtremor]
    command: [serve, jobs]
    restart: on-failure
    depends_on:
      kafka: {condition: service_healthy}
      taskmanager: {condition: service_healthy}

  # Docker does not run "jobs" again after a reboot or a crash of the JobManager.
  job-watch:
    <<: *submitter
    entrypoint: [sh, /usr/share/pgtremor/compose/job-watch.sh]
    init: true
    restart: unless-stopped
    depends_on:
      jobs: {condition: service_completed_successfully}
    healthcheck:
      <<: *often
      test: [CMD, sh, /usr/share/pgtremor/compose/job-watch.sh, check]

  sinks:
    <<: *pipeline
    entrypoint: [pgtremor]
    command: [serve, sinks]
    restart: unless-stopped
    # For the variables that receivers name in url_env.
    env_file:
      - {path: .env, required: false}
    # For a receiver on the host, since 127.0.0.1 is the container itself.
    extra_hosts: ["host.docker.internal:host-gateway"]
    environment:
      SLACK_WEBHOOK:
      # The sinks have no use for these, which .env may hold too.
      INFLUXDB_ADMIN_PASSWORD: ""
      GRAFANA_ADMIN_PASSWORD: ""
      PGTREMOR_KAFKA: kafka:19092
      PGTREMOR_INFLUXDB: http://influxdb:8086
      PGTREMOR_INFLUXDB_USER: pgtremor
      PGTREMOR_INFLUXDB_PASSWORD: ${INFLUXDB_WRITE_PASSWORD:-local-write}
      PGTREMOR_GRAFANA: http://127.0.0.1:${GRAFANA_PORT:-3000}
      PGTREMOR_HEALTH_PORT: "8471"
    volumes:
      - sinks:/var/lib/pgtremor
      - ./infra/config.yaml:/var/lib/pgtremor/config.yaml:ro
    depends_on:
      kafka: {condition: service_healthy}
      influxdb-users: {condition: service_completed_successfully}
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8471/health"]

  influxdb:
    image: influxdb:1.12.4
    logging: *logging
    restart: unless-stopped
    ports: ["127.0.0.1:${INFLUXDB_PORT:-8086}:8086"]
    environment:
      INFLUXDB_REPORTING_DISABLED: "true"
      INFLUXDB_HTTP_AUTH_ENABLED: "true"
      INFLUXDB_HTTP_LOG_ENABLED: "false"
      # Each run and each finding is a series of its own, and past these limits InfluxDB refuses new ones for good.
      INFLUXDB_DATA_MAX_VALUES_PER_TAG: "0"
      INFLUXDB_DATA_MAX_SERIES_PER_DATABASE: "0"
    volumes:
      - influxdb:/var/lib/influxdb
    healthcheck:
      <<: *often
      test: [CMD, curl, -fsS, "http://localhost:8086/ping"]

  influxdb-users:
    image: influxdb:1.12.4
    logging: *logging
    entrypoint: [sh, /usr/share/pgtremor/compose/influxdb-users.sh]
    environment:
      INFLUXDB_URL: http://influxdb:8086
      INFLUXDB_ADMIN_USER: admin
      INFLUXDB_ADMIN_PASSWORD: ${INFLUXDB_ADMIN_PASSWORD:-local-admin}
      INFLUXDB_WRITE_USER: pgtremor
      INFLUXDB_WRITE_USER_PASSWORD: ${INFLUXDB_WRITE_PASSWORD:-local-write}
      INFLUXDB_READ_USER: grafana
      INFLUXDB_READ_USER_PASSWORD: ${INFLUXDB_READ_PASSWORD:-local-read}
    volumes:
      - ./infra/compose:/usr/share/pgtremor/compose:ro
    depends_on:
      influxdb: {condition: service_healthy}

  grafana:
    image: grafana/grafana:12.4.14
    logging: *logging
    restart: unless-stopped
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    environment:
      INFLUXDB_URL: http://influxdb:8086
      INFLUXDB_READ_USER: grafana
      INFLUXDB_READ_USER_PASSWORD: ${INFLUXDB_READ_PASSWORD:-local-read}
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_ADMIN_PASSWORD:-local-admin}
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_DASHBOARDS_MIN_REFRESH_INTERVAL: 1s
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /usr/share/pgtremor/dashboards/live.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_ANALYTICS_FEEDBACK_LINKS_ENABLED: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_AUTO_UPDATE: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
      GF_SECURITY_DISABLE_GRAVATAR: "true"
    volumes:
      - grafana:/var/lib/grafana
      - ./infra/grafana/datasources:/etc/grafana/provisioning/datasources:ro
      - ./infra/grafana/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./dashboards/grafana:/usr/share/pgtremor/dashboards:ro
    depends_on:
      influxdb-users: {condition: service_completed_successfully}
    healthcheck:
      <<: *often
      test: [CMD, curl, -fsS, "http://localhost:3000/api/health"]

  postgres:
    profiles: [demo]
    image: postgres:18.6
    logging: *logging
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-local-demo}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      <<: *often
      # Over TCP: the server that sets up the cluster listens on its socket only.
      test: [CMD, pg_isready, -h, 127.0.0.1]

  benchmark:
    profiles: [demo]
    build: {context: ., dockerfile: infra/Dockerfile, target: bench}
    entrypoint: [sh, -ec]
    command:
      - |
        pgbench -i -q -s 10
        for round in 1 2 3 4 5; do
          for clients in 2 8; do
            for mode in simple prepared; do
              pgtremor run --experiment protocol --variant $$mode -- pgbench -S -M $$mode -c $$clients -T 15
            done
          done
        done
    environment:
      PGTREMOR_KAFKA: kafka:19092
      PGHOST: postgres
      PGUSER: postgres
      PGPASSWORD: ${POSTGRES_PASSWORD:-local-demo}
    volumes:
      - archives:/var/lib/pgtremor
    depends_on:
      postgres: {condition: service_healthy}
      sinks: {condition: service_healthy}
      jobs: {condition: service_completed_successfully}

volumes:
  archives:
  flink:
  grafana:
  influxdb:
  kafka:
  postgres:
  sinks:
