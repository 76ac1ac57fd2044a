apiVersion: 1
providers:
  - name: pgtremor
    folder: pgtremor
    type: file
    options:
      path: /usr/share/pgtremor/dashboards
