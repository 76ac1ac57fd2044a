// Stands in for the server side of Grafana's InfluxDB data source: it asks the real InfluxDB, and makes data frames.
'use strict';

const {grafana} = require('./library');

/** Returns the series of one InfluxQL statement. */
async function query(statement) {
  const response = await fetch(`${process.env.INFLUXDB_URL}/query?db=pgtremor&epoch=ms`, {
    method: 'POST', body: new URLSearchParams({q: statement}),
  });
  const answer = await response.json();
  const error = answer.error ?? answer.results[0].error;
  if (error) throw new Error(`InfluxDB refused ${statement}: ${error}`);
  return answer.results[0].series ?? [];
}

function field(name, values, displayNameFromDS, labels) {
  const type = typeof (values.find(value => value !== null) ?? 0);
  return {name, type, values, labels, config: {displayNameFromDS}};
}

function timeField(rows) {
  return {name: 'Time', type: 'time', values: rows.map(row => row[0]), config: {}};
}

/** One frame for all series: the time, the tags that were grouped by, and the selected columns. */
function asTable(allSeries) {
  return allSeries.slice(0, 1).map(first => {
    const rows = allSeries.flatMap(series => series.values);
    const tags = Object.keys(first.tags ?? {}).map(tag =>
      field(tag, allSeries.flatMap(series => series.values.map(() => series.tags[tag])), tag));
    const columns = first.columns.map((column, i) => field(column, rows.map(row => row[i]), column)).slice(1);
    return grafana.createDataFrame({name: first.name, fields: [timeField(rows), ...tags, ...columns]});
  });
}

/** One frame for each series and column, named by the alias. A tag that was not grouped by is left as it is written. */
function asTimeSeries(allSeries, alias) {
  return allSeries.flatMap(series => series.columns.slice(1).map((column, i) => {
    const name = alias.replace(/\$(?:col|tag_(\w+))/g, (written, tag) => tag ? series.tags?.[tag] ?? written : column);
    const values = series.values.map(row => row[i + 1]);
    return grafana.createDataFrame({name, fields: [timeField(series.values), field('Value', values, name, series.tags)]});
  }));
}

async function frames({resultFormat, alias}, statement) {
  const allSeries = await query(statement);
  return resultFormat === 'table' ? asTable(allSeries) : asTimeSeries(allSeries, alias);
}

module.exports = {query, frames};
