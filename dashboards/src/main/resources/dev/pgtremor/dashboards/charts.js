// Line charts, drawn by uPlot.

/** About the width of a character in the label of an axis. */
const LABEL_CHARACTER_PX = 7.5;

const Y_AXIS_PX = 50;
const RIGHT_MARGIN_PX = 14;

const shortFigure = value => value >= 1000
  ? value.toLocaleString('en-US', {notation: 'compact', maximumSignificantDigits: 4})
  : figure(value);

/** The charts on the page. */
const charts = new Set();

/**
 * A chart in a card. No two of its lines get the same colour. The options are:
 * - title, note, height, and top, the end of the y axis
 * - x, the values along it, and xLabel
 * - lines, each with a label, values, and optionally a colour, dots (to draw only those), errors and links
 * - stepped, if each value holds since the x before, and averaged, which of those steps are means of thinned rows
 * - scatter, for a few separate points, or names, for x values that are places in a list
 * - stacked, byDecades, zoom, marks (findings), labelled (to name those) and logMarks
 */
function chartCard(key, options) {
  const colours = distinctColours(options.lines.map(line => line.colour));
  const lines = options.lines.map((line, i) => ({...line, colour: colours[i]}));
  const {title, note, zoom, x, scatter} = options;
  // uPlot takes new data, but no new lines and no other kind of axis.
  const shape = `${lines.map(line => line.label + line.colour)} ${scatter && spansDecades(x)}`;
  return el('section.card', {key},
    zoom?.range && el('div.controls.corner', button('Reset zoom', true, () => zoom.set(null))),
    cardHeading(title, note),
    preact.h(Chart, {...options, lines, key: shape}));
}

/** Keeps one plot for as long as its card is on the page, so that the cursor and a gesture outlive an update. */
class Chart extends preact.Component {
  render() {
    return el('div.chart', {role: 'img', 'aria-label': this.props.title});
  }

  componentDidMount() {
    charts.add(this);
    this.links = document.createElement('div');
    this.plot = new uPlot(plotOptions(this), plotData(this.props), this.base);
    this.plot.over.append(this.links);
    [...this.base.querySelectorAll('.u-label')].slice(1).forEach((label, i) => {
      label.replaceChildren();
      preact.render(fitted(this.props.lines[i].label), label);
    });
    this.resizing = new ResizeObserver(() => {
      if (this.plot.width !== this.base.clientWidth) this.plot.setSize({width: this.base.clientWidth, height: this.plot.height});
    });
    this.resizing.observe(this.base);
    if (this.props.zoom) watchGestures(this.plot, () => wholeRange(this.props), range => this.preview(range), range => this.commit(range));
  }

  componentDidUpdate() {
    this.plot.setData(plotData(this.props));
  }

  componentWillUnmount() {
    charts.delete(this);
    this.resizing.disconnect();
    this.plot.destroy();
  }

  preview(range) {
    this.pinched = range;
    this.plot.setScale('x', {min: range[0], max: range[1]});
  }

  commit(range) {
    this.pinched = null;
    this.props.zoom.set(range);
  }

  range() {
    return this.pinched ?? this.props.zoom?.range ?? wholeRange(this.props);
  }
}

const spansDecades = x => x[0] > 0 && x.at(-1) / x[0] >= 16;

/** Separate points get a margin, so that the first and the last are whole. */
function wholeRange({x, scatter, names}) {
  const [min, max] = [x[0], x.at(-1)];
  if (names) return [min - 0.5, max + 0.5];
  if (!scatter) return [min, max];
  return spansDecades(x) ? [min / (max / min) ** 0.04, max * (max / min) ** 0.04] : [min - 0.04 * (max - min), max + 0.04 * (max - min)];
}

/** The index of the first of these ascending values that is not below the given one, or else of the last. */
function firstFrom(values, value) {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] < value) low = middle + 1; else high = middle;
  }
  return low;
}

function plotData({x, lines, stacked}) {
  if (!stacked) return [x, ...lines.map(line => line.values)];
  // The first line is drawn first, and must be the tallest, for each later one paints over it.
  const sums = lines.reduceRight((below, line) => [x.map((_, at) => (line.values[at] ?? 0) + (below[0]?.[at] ?? 0)), ...below], []);
  return [x, ...sums];
}

/** Covers all that is in view. uPlot's own range would miss the error bars, and a step that ends beyond the right edge. */
function yRange(chart, plot) {
  const {x, lines, names, top, byDecades} = chart.props;
  const [from, to] = chart.range().map(value => firstFrom(x, value));
  const values = lines
    .flatMap((line, i) => plot.series[i + 1].show ? [...plot.data[i + 1].slice(from, to + 1), ...(line.errors ?? []).flat()] : [])
    .filter(value => value != null);
  const [min, max] = values.length ? [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))] : [1, 1];
  if (byDecades) return uPlot.rangeLog(Math.max(min, 0.001), Math.max(max, 0.01), 10, true);
  // Revisions differ by a few percent, which an axis from zero would hide.
  return names ? [min * 0.98, max * 1.02] : [0, top ?? (max > 0 ? max * 1.08 : 1)];
}

function decades(plot, axis, min, max) {
  const lowest = Math.round(Math.log10(min));
  return Array.from({length: Math.round(Math.log10(max)) - lowest + 1}, (none, i) => 10 ** (lowest + i));
}

/** Those of the chart's own x values whose labels have room, beside each other and within the canvas. */
function spaced(chart, plot, labelOf) {
  const [min, max] = chart.range();
  const along = plot.scales.x.distr === 3 ? Math.log : value => value;
  const widthPx = plot.width - Y_AXIS_PX - RIGHT_MARGIN_PX;
  let takenPx = -Infinity;
  return chart.props.x.filter(value => {
    const px = Y_AXIS_PX + widthPx * (along(value) - along(min)) / (along(max) - along(min));
    const halfPx = LABEL_CHARACTER_PX * labelOf(value).length / 2;
    const fits = value >= min && value <= max && px - halfPx >= Math.max(0, takenPx + 12) && px + halfPx <= plot.width;
    takenPx = fits ? px + halfPx : takenPx;
    return fits;
  });
}

/** A label that the canvas would cut off is left out. */
function secondsLabel(chart, plot, value) {
  const [min, max] = chart.range();
  const label = `${PRECISE.format(value)} s`;
  const roomPx = RIGHT_MARGIN_PX + (plot.width - Y_AXIS_PX - RIGHT_MARGIN_PX) * (max - value) / (max - min);
  return LABEL_CHARACTER_PX * (label.length - 1) / 2 > roomPx ? '' : label;
}

function xText({x, names, stepped, averaged}, at) {
  if (stepped) return `${averaged[at] ? 'mean of ' : ''}${timeSpan(x[at - 1] ?? 0, x[at])}`;
  return names ? names[at] : figure(x[at]);
}

function valueText({values, errors}, at) {
  return figure(values[at]) + (errors?.[at] ? ` (${errors[at].map(figure).join(' to ')})` : '');
}

function plotOptions(chart) {
  const {x, lines, stacked, stepped, scatter, names, xLabel, height, byDecades, zoom} = chart.props;
  const axis = {stroke: () => colourOf('--faint'), grid: {stroke: () => colourOf('--line'), width: 1}, ticks: {show: false}};
  const all = (plot, splits) => splits;
  const labelOf = value => chart.props.names?.[value] ?? figure(value);
  const unbound = () => null;
  return {
    width: chart.base.clientWidth,
    height: height ?? 170,
    padding: [16, RIGHT_MARGIN_PX, 0, 0],
    cursor: {
      y: false,
      bind: {mousedown: unbound, mouseup: unbound, dblclick: unbound},
      ...(zoom && {sync: {key: zoom.group}}),
      // The nearest x is the wrong one over the left half of a step.
      ...(stepped && {points: {show: false}, dataIdx: (plot, series, nearest, value) => Math.max(1, firstFrom(chart.props.x, value))}),
    },
    scales: {
      x: {time: false, distr: scatter && spansDecades(x) ? 3 : 1, range: () => chart.range()},
      y: {distr: byDecades ? 3 : 1, range: plot => yRange(chart, plot)},
    },
    axes: [
      {...axis, size: 28, ...(names || scatter
        ? {splits: plot => spaced(chart, plot, labelOf), filter: all, values: (plot, splits) => splits.map(labelOf)}
        : {space: 70, values: (plot, splits) => splits.map(value => secondsLabel(chart, plot, value))})},
      {...axis, size: Y_AXIS_PX, values: (plot, splits) => splits.map(shortFigure), ...(byDecades && {splits: decades, filter: all})},
    ],
    series: [
      {label: xLabel ?? 'time', value: (plot, value, index, at) => at == null ? '' : xText(chart.props, at)},
      ...lines.map((line, i) => ({
        label: line.label,
        stroke: () => colourOf(line.colour),
        fill: stacked ? () => colourOf(line.colour) : lines.length === 1 ? () => `${colourOf(line.colour)}1c` : undefined,
        paths: stepped ? uPlot.paths.stepped({align: -1}) : undefined,
        spanGaps: Boolean(names),
        width: stacked || line.dots ? 0 : scatter ? 2 : 1.6,
        points: {show: Boolean(scatter || line.dots), size: line.dots ? 7 : 6, fill: () => colourOf(line.colour)},
        value: (plot, value, index, at) => at == null ? '' : valueText(chart.props.lines[i], at),
      })),
    ],
    legend: {markers: {width: 0, fill: (plot, index) => `var(${lines[index - 1].colour})`}},
    hooks: {
      drawClear: [plot => drawMarks(plot, chart.props.marks ?? [], chart.props.labelled)],
      draw: [plot => {
        drawLogMarks(plot, chart.props.logMarks ?? []);
        drawErrorBars(plot, chart.props.x, chart.props.lines);
        preact.render(dotLinks(plot, chart.props.x, chart.props.lines), chart.links);
      }],
    },
  };
}
