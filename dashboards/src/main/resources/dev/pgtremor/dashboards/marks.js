// What is drawn on a chart besides its lines: findings, the server's log, error bars and links.

const LOG_COLOURS = {'checkpoint': '--c0', 'autovacuum': '--c2', 'lock-wait': '--warn', 'temp-file': '--c3', 'error': '--bad'};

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

function drawErrorBars(plot, x, lines) {
  const {ctx} = plot;
  const cap = 5 * devicePixelRatio;
  ctx.save();
  ctx.lineWidth = 1.5 * devicePixelRatio;
  lines.forEach((line, index) => {
    if (!line.errors || !plot.series[index + 1].show) return;
    ctx.strokeStyle = colourOf(line.colour);
    ctx.beginPath();
    line.errors.forEach((range, at) => {
      if (!range) return;
      const left = plot.valToPos(x[at], 'x', true);
      const ends = range.map(value => plot.valToPos(value, 'y', true));
      ctx.moveTo(left, ends[0]);
      ctx.lineTo(left, ends[1]);
      for (const end of ends) {
        ctx.moveTo(left - cap, end);
        ctx.lineTo(left + cap, end);
      }
    });
    ctx.stroke();
  });
  ctx.restore();
}

/** A link over each dot that has one. The keyboard passes them by, for it reaches the same runs in the list. */
function dotLinks(plot, x, lines) {
  const {min, max} = plot.scales.x;
  return lines.map(line => line.links?.map((link, at) => link && x[at] >= min && x[at] <= max && el('a.dot-link', {
    ...link, tabindex: '-1', draggable: false,
    style: `left: ${plot.valToPos(x[at], 'x')}px; top: ${plot.valToPos(line.values[at], 'y')}px`,
  })));
}
