#!/bin/sh
# Makes the database and its three users in the InfluxDB at $INFLUXDB_URL, unless they are in order already.
# The image could make them itself, but its script breaks on a password that holds a space or a quote.
set -eu

# query USER PASSWORD STATEMENT prints InfluxDB's answer.
query() {
  printf '%s' "$3" | curl --silent --show-error --max-time 60 --user "$1:$2" --data-urlencode q@- "$INFLUXDB_URL/query"
}

# InfluxDB lists only the databases that a user may read or write.
has_access() {
  query "$1" "$2" 'SHOW DATABASES' | grep -qF '["pgtremor"]'
}

# Prints its argument as an InfluxQL string.
literal() {
  printf "'%s'" "$(printf '%s' "$1" | sed "s/[\\\\']/\\\\&/g")"
}

# Runs a statement as the administrator. InfluxDB reports most errors inside an answer with the status 200.
as_admin() {
  answer=$(query "$INFLUXDB_ADMIN_USER" "$INFLUXDB_ADMIN_PASSWORD" "$1")
  case $answer in
    *'"error":"user already exists"'*) ;;
    *'"error":"authorization failed"'*)
      echo "InfluxDB refused its administrator. Set INFLUXDB_ADMIN_PASSWORD to what it was at the first start." >&2
      exit 1
      ;;
    *'"error"'*)
      echo "InfluxDB's users could not be made: $answer" >&2
      exit 1
      ;;
  esac
}

# make_user USER PASSWORD RIGHT also gives an existing user the new password.
make_user() {
  as_admin "CREATE USER \"$1\" WITH PASSWORD $(literal "$2")"
  as_admin "SET PASSWORD FOR \"$1\" = $(literal "$2")"
  as_admin "GRANT $3 ON pgtremor TO \"$1\""
}

if has_access "$INFLUXDB_WRITE_USER" "$INFLUXDB_WRITE_USER_PASSWORD" &&
  has_access "$INFLUXDB_READ_USER" "$INFLUXDB_READ_USER_PASSWORD"; then
  exit 0
fi

# A server without users accepts this one statement without a login.
as_admin "CREATE USER \"$INFLUXDB_ADMIN_USER\" WITH PASSWORD $(literal "$INFLUXDB_ADMIN_PASSWORD") WITH ALL PRIVILEGES"
as_admin 'CREATE DATABASE pgtremor'
make_user "$INFLUXDB_WRITE_USER" "$INFLUXDB_WRITE_USER_PASSWORD" WRITE
make_user "$INFLUXDB_READ_USER" "$INFLUXDB_READ_USER_PASSWORD" READ
