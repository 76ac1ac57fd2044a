// Grafana's own @grafana/data, set up as Grafana's front end sets it up.
'use strict';

const {JSDOM} = require('jsdom');

// The library looks at these as it loads.
const {window} = new JSDOM('', {url: 'http://localhost/'});
for (const name of ['window', 'document', 'navigator', 'localStorage', 'Element', 'HTMLElement']) {
  Object.defineProperty(globalThis, name, {value: window[name], configurable: true});
}

const grafana = require('@grafana/data');
const {lastValueFrom, map} = require('rxjs');

/** Grafana has this transformation in its application and not in the library, so this one stands in for it. */
const partitionByValues = {
  id: 'partitionByValues',
  operator: ({fields: [keyName]}) => map(frames => frames.slice(0, 1).flatMap(frame => {
    const keys = frame.fields.find(field => field.name === keyName).values;
    return [...new Set(keys)].map(key => grafana.createDataFrame({
      name: frame.name,
      fields: frame.fields.filter(field => field.name !== keyName).map(({name, type, config, values}) =>
        ({name, type, config, labels: {[keyName]: key}, values: values.filter((value, row) => keys[row] === key)})),
    }));
  })),
};

const transformers = new Map([...Object.values(grafana.standardTransformers), partitionByValues].map(each => [each.id, each]));
grafana.standardTransformersRegistry.setInit(() =>
  [...transformers].map(([id, transformation]) => ({id, name: id, transformation})));

const anyField = () => true;
const numberField = field => field.type === 'number';

/** The standard field options, each with the library's processor, the fields that its default applies to, and its settings. */
const STANDARD_OPTIONS = {
  unit: [grafana.stringOverrideProcessor, anyField],
  min: [grafana.numberOverrideProcessor, numberField],
  max: [grafana.numberOverrideProcessor, numberField],
  decimals: [grafana.numberOverrideProcessor, numberField],
  displayName: [grafana.displayNameOverrideProcessor, anyField, {expandTemplateVars: true}],
  color: [grafana.identityOverrideProcessor, anyField],
  thresholds: [grafana.thresholdsOverrideProcessor, anyField],
  mappings: [grafana.valueMappingsOverrideProcessor, field => field.type !== 'time'],
  links: [grafana.dataLinksOverrideProcessor, anyField],
};

/** A panel's own options are defined in the panel's code, which is not published, so each is taken as it stands. */
function optionsOf({defaults, overrides}) {
  const custom = new Set([
    ...Object.keys(defaults.custom).map(name => `custom.${name}`),
    ...overrides.flatMap(override => override.properties.map(({id}) => id)).filter(id => id.startsWith('custom.')),
  ]);
  return new grafana.FieldConfigOptionsRegistry(() => [
    ...Object.entries(STANDARD_OPTIONS).map(([id, [process, shouldApply, settings]]) => ({id, path: id, process, shouldApply, settings})),
    ...[...custom].map(id => ({
      id, path: id.slice('custom.'.length), isCustom: true, process: grafana.identityOverrideProcessor, shouldApply: anyField,
    })),
  ]);
}

function transform(panel, frames, interpolate) {
  return lastValueFrom(grafana.transformDataFrame(panel.transformations ?? [], frames, {interpolate}));
}

/** Gives each field its options, its display function and its links, as the panel gets them. */
function applyFieldConfig({fieldConfig}, data, replaceVariables) {
  return grafana.applyFieldOverrides({
    data, fieldConfig, replaceVariables, fieldConfigRegistry: optionsOf(fieldConfig), theme: grafana.createTheme(), timeZone: 'utc',
  });
}

module.exports = {grafana, transform, applyFieldConfig};
