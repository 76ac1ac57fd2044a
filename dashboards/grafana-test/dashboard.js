// Stands in for Grafana's dashboard runtime: it keeps the variables and the time range, and fills them into queries.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const influxdb = require('./influxdb');
const {grafana, transform, applyFieldConfig} = require('./library');

const ALL = '$__all';
const REFRESH_WITH_TIME_RANGE = 2;
const FOLDER = path.join(__dirname, '../grafana');

const DEFINITIONS = fs.readdirSync(FOLDER).map(file => JSON.parse(fs.readFileSync(path.join(FOLDER, file), 'utf8')));

const FORMATS = {
  regex: value => Array.isArray(value) ? `(${value.map(grafana.escapeRegex).join('|')})` : grafana.escapeRegex(value),
  percentencode: encodeURIComponent,
  queryparam: (value, name) => `var-${name}=${encodeURIComponent(value)}`,
  raw: String,
};

class Dashboard {
  #values = new Map();
  #options = new Map();

  /**
   * Opens an address such as /d/pgtremor-live?var-run=r. With listLimit, a variable's LIMIT is lowered to that, as if
   * the database held more than the variable lists.
   */
  static async open(address, {nowMs = Date.now(), listLimit = Infinity} = {}) {
    const dashboard = new Dashboard(new URL(address, 'http://localhost'), nowMs, listLimit);
    await dashboard.#load();
    return dashboard;
  }

  constructor(url, nowMs, listLimit) {
    this.json = DEFINITIONS.find(({uid}) => url.pathname === `/d/${uid}`);
    if (!this.json) throw new Error(`no dashboard has the address ${url.pathname}`);
    Object.assign(this, {parameters: url.searchParams, nowMs, listLimit});
  }

  /** A value from the address is not checked against the options at first. */
  async #load() {
    for (const variable of this.json.templating.list) {
      const linked = this.parameters.get(`var-${variable.name}`);
      this.#values.set(variable.name, variable.current?.value);
      await this.#update(variable);
      if (linked !== null) this.#values.set(variable.name, linked);
    }
  }

  /** What happens at each tick of the dashboard's refresh interval. */
  async refresh(nowMs = this.nowMs) {
    this.nowMs = nowMs;
    for (const variable of this.json.templating.list.filter(({refresh}) => refresh === REFRESH_WITH_TIME_RANGE)) {
      await this.#update(variable);
    }
  }

  /** A variable whose value is not among its options falls back to the first. */
  async #update({name, type, query, includeAll}) {
    const options = type === 'custom' ? query.split(',').map(option => option.split(' : ')[1]) : await this.#list(query);
    const value = this.#values.get(name);
    this.#options.set(name, options);
    if (!(includeAll && value === ALL) && !options.includes(value)) this.#values.set(name, options[0] ?? '');
  }

  async #list(query) {
    const limited = query.replace(/LIMIT (\d+)/, (clause, limit) => `LIMIT ${Math.min(limit, this.listLimit)}`);
    const allSeries = await influxdb.query(this.statement(limited));
    return [...new Set(allSeries.flatMap(series => series.values.map(row => row[1])))];
  }

  value(name) {
    return this.#values.get(name);
  }

  options(name) {
    return this.#options.get(name);
  }

  #time(end) {
    const text = this.parameters.get(end) ?? this.json.time[end];
    if (!text.startsWith('now')) return Number(text);
    return grafana.dateMath.parseDateMath(text.slice('now'.length), grafana.dateTime(this.nowMs)).valueOf();
  }

  /** The statement that InfluxDB gets for a query. */
  statement(query) {
    return this.interpolate(query
        .replaceAll('$timeFilter', `time >= ${this.#time('from')}ms and time <= ${this.#time('to')}ms`)
        .replaceAll('$__interval', '1s'));
  }

  /** Fills in variables and macros. Where Grafana would leave an unknown one as it is written, this throws. */
  interpolate = (text, scopedVars) => text.replace(/\$\{([\w.]+)(?::(\w+))?}|\$([a-z]\w*)/g, (written, braced, format, bare) => {
    const name = braced ?? bare;
    const variable = this.json.templating.list.find(each => each.name === name);
    const all = variable && this.value(name) === ALL;
    if (all && variable.allValue) return variable.allValue;
    const value = all ? this.options(name) : variable ? this.value(name) : this.#macro(name, scopedVars?.__dataContext?.value);
    if (value === undefined) throw new Error(`${written} has no value in ${this.json.uid}`);
    return FORMATS[format ?? 'raw'](value, name);
  });

  #macro(name, context) {
    const [root, group, key, property = 'text'] = name.split('.');
    if (name === '__to') return this.#time('to');
    if (root === '__field' && group === 'labels') return context.field.labels?.[key];
    if (root === '__data' && group === 'fields') {
      const shown = grafana.getFieldDisplayValuesProxy({frame: context.frame, rowIndex: context.rowIndex})[key];
      return shown && (property === 'text' ? grafana.formattedValueToString(shown) : shown[property]);
    }
    return undefined;
  }

  query(target) {
    return influxdb.frames(target, this.statement(target.query));
  }

  /** A panel with its frames: those that its overrides are matched against, and those that it would draw. */
  async panel(title) {
    const json = this.json.panels.find(panel => panel.title === title);
    const queried = (await Promise.all(json.targets.map(target => this.query(target)))).flat();
    const transformed = await transform(json, queried, this.interpolate);
    return {json, queried, transformed, frames: applyFieldConfig(json, transformed, this.interpolate)};
  }
}

module.exports = {Dashboard, DEFINITIONS};
