experiment: protocol
duration: 30s
repeets: 2
variants:
  a: {}
