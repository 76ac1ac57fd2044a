# What does it do to small updates if full-page images are compressed, or left out?
# Each variant takes turns with the first on one CPU, so a few percent show even on a noisy machine.
experiment: wal
design: paired
install: auto
pgbench: [-N, -M, prepared]
budget: 5m
grid:
  scale: 5
  clients: 4
variants:
  usual: {}
  compressed:
    settings: {wal_compression: "on"}
  no-images:
    settings: {full_page_writes: "off"}
