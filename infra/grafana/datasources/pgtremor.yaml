# Grafana fills in the variables from its environment. For the local stack, leave the user and the password unset.
apiVersion: 1
datasources:
  - name: pgtremor
    uid: pgtremor-influxdb
    type: influxdb
    access: proxy
    url: $INFLUXDB_URL
    user: $INFLUXDB_READ_USER
    jsonData:
      dbName: pgtremor
      version: InfluxQL
      httpMode: POST
      timeInterval: 1s
    secureJsonData:
      password: $INFLUXDB_READ_USER_PASSWORD
