experiment: protocol
duration: 30s
pgbench: [-S, -T, 5]
variants:
  a: {}
  b: {pgbench: [--client=4]}
