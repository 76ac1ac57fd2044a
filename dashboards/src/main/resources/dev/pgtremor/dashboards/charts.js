// Line charts, drawn by uPlot. A canvas knows no CSS variables, so colours are looked up at each drawing.

const colourOf = name => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const shortFigure = value => value >= 1000
  ? value.toLocaleString('en-US', {notation: 'compact', maximumSignificantDigits: 3})
  : figure(value);

const LOG_COLOURS = {'checkpoint': '--c0', 'autovacuum': '--c2', 'lock-wait': '--warn', 'temp-file': '--c3', 'error': '--bad'};

/** The charts on the page by key. They outlive an update, and so do the reader's zoom and cursor. */
const charts = new Map();

/**
 * A chart in a card. The options are: title and note; x, the values along it, and xLabel; lines, each with a label, a
 * colour and values; and optionally stacked, stepped, marks (findings), logMarks, labelled, scatter (for a few separate points),
 * names (for x values that are places in a list), height and top. A line with dots is drawn as those alone.
 */
function chartCard(key, options) {
  const shape = `${key} ${options.lines.map(line => line.label + line.colour)}`;
  if (!charts.has(shape)) charts.set(shape, {holder: el('div.chart')});
  const chart = Object.assign(charts.get(shape), {options, fresh: true});
  return card(options.title, options.note, chart.holder);
}

/** Draws the charts that have been put on the page, and drops those that have left it. */
function drawCharts() {
  for (const [shape, chart] of charts) {
    if (!chart.holder.isConnected) {
      chart.plot?.destroy();
      charts.delete(shape);
    } else if (!chart.plot) {
      chart.plot = new uPlot(plotOptions(chart), plotData(chart.options), chart.holder);
    } else if (chart.fresh) {
      const {plot} = chart;
      const zoomed = !chart.options.scatter && (plot.scales.x.min > plot.data[0][0] || plot.scales.x.max < plot.data[0].at(-1));
      plot.setData(plotData(chart.options), !zoomed);
      if (zoomed) plot.redraw();
    }
    chart.fresh = false;
  }
  fitCharts();
}

function fitCharts() {
  for (const {plot, holder} of charts.values()) {
    if (plot && plot.width !== holder.clientWidth) plot.setSize({width: holder.clientWidth, height: plot.height});
  }
}

function plotData({x, lines, stacked}) {
  if (!stacked) return [x, ...lines.map(line => line.values)];
  // The first line is drawn first, and must be the tallest, for each later one paints over it.
  return [x, ...lines.map((line, i) => x.map((_, at) => lines.slice(i).reduce((sum, other) => sum + (other.values[at] ?? 0), 0)))];
}

function decades(plot, axis, min, max) {
  const lowest = Math.round(Math.log10(min));
  return Array.from({length: Math.round(Math.log10(max)) - lowest + 1}, (none, i) => 10 ** (lowest + i));
}

function plotOptions(chart) {
  const {lines, stacked, stepped, scatter, names, xLabel, top, height} = chart.options;
  const axis = {stroke: () => colourOf('--faint'), grid: {stroke: () => colourOf('--line'), width: 1}, ticks: {show: false}};
  const logarithmic = scatter && chart.options.x[0] > 0 && chart.options.x.at(-1) / chart.options.x[0] >= 16;
  return {
    width: chart.holder.clientWidth,
    height: height ?? 170,
    padding: [16, 14, 0, 0],
    cursor: scatter ? {y: false, drag: {x: false}} : {y: false, sync: {key: names ? names.join() : 'run'}},
    scales: {
      x: {time: false, distr: logarithmic ? 3 : 1, range: (plot, min, max) => [min, max]},
      y: chart.options.byDecades
        ? {distr: 3, range: (plot, min, max) => uPlot.rangeLog(Math.max(min, 0.001), Math.max(max, 0.01), 10, true)}
        // Revisions differ by a few percent, which an axis from zero would hide.
        : {range: (plot, min, max) => names ? [min * 0.98, max * 1.02] : [0, top ?? (max > 0 ? max * 1.08 : 1)]},
    },
    axes: [
      {...axis, size: 28, ...(names
        ? {space: 90, incrs: [1, 2, 5, 10, 20, 50, 100, 200], values: (plot, splits) => splits.map(at => names[at]?.slice(0, 10))}
        : scatter
        ? {splits: plot => spaced(plot), filter: (plot, splits) => splits, values: (plot, splits) => splits.map(figure)}
        : {space: 70, values: (plot, splits) => splits.map(value => `${figure(value)} s`)})},
      {...axis, size: 50, values: (plot, splits) => splits.map(shortFigure), ...(chart.options.byDecades && {splits: decades, filter: (plot, splits) => splits})},
    ],
    series: [
      {label: xLabel ?? 'second', value: (plot, value) => value == null ? '' : names?.[value] ?? figure(value)},
      ...lines.map((line, i) => ({
        label: line.label,
        stroke: () => colourOf(line.colour),
        fill: stacked ? () => colourOf(line.colour) : lines.length === 1 ? () => `${colourOf(line.colour)}1c` : undefined,
        // An interval's figure holds for all of it, up to the time that it bears.
        paths: stepped ? uPlot.paths.stepped({align: -1}) : undefined,
        spanGaps: Boolean(names),
        width: stacked || line.dots ? 0 : scatter ? 2.5 : 1.6,
        points: {show: Boolean(scatter || line.dots), size: line.dots ? 5 : 7, fill: () => colourOf(line.colour)},
        value: (plot, value, index, at) => at == null ? '' : figure(chart.options.lines[i].values[at]),
      })),
    ],
    legend: {markers: {width: 0, fill: (plot, index) => `var(${lines[index - 1].colour})`}},
    hooks: {
      drawClear: [plot => drawMarks(plot, chart.options.marks ?? [], chart.options.labelled)],
      draw: [plot => drawLogMarks(plot, chart.options.logMarks ?? [])],
    },
  };
}

/** The values along a sweep that have room for a label. */
function spaced(plot) {
  const {min, max, distr} = plot.scales.x;
  const along = distr === 3 ? Math.log : value => value;
  const room = (along(max) - along(min)) * 44 / (plot.width - 70);
  return plot.data[0].reduce((kept, value) => kept.length && along(value) - along(kept.at(-1)) < room ? kept : [...kept, value], []);
}

function drawMarks(plot, marks, labelled) {
  const {ctx, bbox} = plot;
  let labelsUpTo = 0;
  ctx.save();
  ctx.font = `600 ${11 * devicePixelRatio}px system-ui, sans-serif`;
  ctx.textAlign = 'left';
  ctx.textBaseline = 'bottom';
  const colours = {shift: colourOf('--warn'), sag: colourOf('--warn'), improvement: colourOf('--good'), other: colourOf('--bad')};
  for (const [kind, fromS, toS] of marks) {
    const left = Math.max(bbox.left, plot.valToPos(fromS, 'x', true));
    const right = Math.min(bbox.left + bbox.width, plot.valToPos(toS, 'x', true));
    if (right < left) continue;
    const colour = colours[kind] ?? colours.other;
    ctx.fillStyle = `${colour}2e`;
    ctx.fillRect(left, bbox.top, Math.max(right - left, 2 * devicePixelRatio), bbox.height);
    if (labelled && left > labelsUpTo) {
      const width = ctx.measureText(kind).width;
      ctx.fillStyle = colour;
      ctx.fillText(kind, Math.min(left, ctx.canvas.width - width), bbox.top - 2);
      labelsUpTo = left + width + 6;
    }
  }
  ctx.restore();
}

/** A triangle under the axis for each entry of the server's log. */
function drawLogMarks(plot, marks) {
  const {ctx, bbox} = plot;
  const [size, bottom] = [4 * devicePixelRatio, bbox.top + bbox.height];
  const colours = Object.fromEntries(Object.entries(LOG_COLOURS).map(([kind, name]) => [kind, colourOf(name)]));
  ctx.save();
  for (const [atS, kind] of marks) {
    const x = plot.valToPos(atS, 'x', true);
    if (x < bbox.left || x > bbox.left + bbox.width) continue;
    ctx.fillStyle = colours[kind];
    ctx.beginPath();
    ctx.moveTo(x, bottom - size / 2);
    ctx.lineTo(x - size, bottom + size);
    ctx.lineTo(x + size, bottom + size);
    ctx.fill();
  }
  ctx.restore();
}
