# Up to PostgreSQL 13, taking a snapshot visits every connection, also the idle ones. Does 14 mend that?
# OLD and NEW name the installations. Both servers' connections together take some 6 GB of memory.
# With 'profile: true', the verdict also names the function.
experiment: idle-connections
design: paired
pgbench: [-S, -M, prepared]
budget: 5m
grid:
  clients: 4
  idle_connections: 2000
variants:
  old:
    install: ${OLD:-/usr/lib/postgresql/13}
  new:
    install: ${NEW:-/usr/lib/postgresql/14}
