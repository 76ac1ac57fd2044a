experiment: protocol
install: auto
pgbench: [-S]
duration: 30s
warmup: 5s
repeats: 2
seed: 7
grid: {clients: [2, 8]}
variants:
  prepared: {pgbench: [-M, prepared]}
  simple: {pgbench: [-Msimple], settings: {jit: off}}
