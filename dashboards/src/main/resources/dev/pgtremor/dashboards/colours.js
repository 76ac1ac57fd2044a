// Colours, which are passed around as the names of CSS variables.

/** The style sheet has this many, for a light and for a dark page. */
const STYLED_COLOURS = 8;

/** Steps of this many degrees never come back to the same hue. */
const GOLDEN_ANGLE = 137.508;

/** A canvas knows no CSS variables, so a chart looks its colours up at each drawing. */
const colourOf = name => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const swatch = colour => el('span.swatch', {style: `background: var(${colour})`});

/** Makes up those that the style sheet lacks. */
function nthColour(index) {
  const name = `--c${index}`;
  const {style} = document.documentElement;
  if (index >= STYLED_COLOURS && !style.getPropertyValue(name)) {
    // A canvas gives any colour back in hexadecimal, to which a chart can append an opacity.
    const context = document.createElement('canvas').getContext('2d');
    context.fillStyle = `hsl(${(index - STYLED_COLOURS) * GOLDEN_ANGLE % 360} 55% ${[38, 66, 52][index % 3]}%)`;
    style.setProperty(name, context.fillStyle);
  }
  return name;
}

/** Keeps each wanted colour for the first that wants it. The others, and those that want none, get unused ones. */
function distinctColours(wanted) {
  const taken = new Set(wanted);
  let next = 0;
  return wanted.map((colour, i) => {
    if (colour && wanted.indexOf(colour) === i) return colour;
    while (taken.has(`--c${next}`)) next++;
    return nthColour(next++);
  });
}

/**
 * Names and colours the variants of these runs: the baseline first, then the others in the order in which they first ran.
 * Where the runs are of several experiments, a variant's name begins with its experiment's.
 */
function variantStyles(runs, verdicts) {
  const several = runs.some(run => run.experiment !== runs[0].experiment);
  const name = ({experiment, variant}) => several ? `${experiment}/${variant}` : variant;
  const variants = [...groupedBy([...runs].sort((a, b) => a.start_ms - b.start_ms), name).values()].map(([first]) => first);
  // A side of a comparison bears the name by which the user chose it.
  const ofSide = side => {
    const meant = variants.filter(run => [run.variant, run.experiment, `${run.experiment}/${run.variant}`].includes(side.name));
    return meant.length === 1 ? name(meant[0]) : side.name;
  };
  const sides = key => verdicts.map(({comparison}) => ofSide(comparison[key]));
  const order = unique([...sides('baseline'), ...variants.map(name), ...sides('candidate')]);
  const colourByName = label => nthColour(Math.max(0, order.indexOf(label)));
  return {
    name,
    place: run => order.indexOf(name(run)),
    colour: run => colourByName(name(run)),
    /** The comparison with a colour for each side, and with names that differ. */
    sided(comparison) {
      const {baseline, candidate} = comparison;
      const colours = distinctColours([baseline, candidate].map(side => colourByName(ofSide(side))));
      const styled = (side, role, colour) => ({...side, colour, name: baseline.name === candidate.name ? `${side.name} (${role})` : side.name});
      return {...comparison, baseline: styled(baseline, 'baseline', colours[0]), candidate: styled(candidate, 'candidate', colours[1])};
    },
  };
}
