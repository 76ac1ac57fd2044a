# The settings of the sinks in docker-compose.yml. List alert receivers here, as docs/alerts.md shows.
alerts:
