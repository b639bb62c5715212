// Layers of mappings are joined as JSON, before they are read: one layer may name an analyzer or a field of another.
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';

/** What becomes of a field that two layers map. Only legacy templates join its parameters. */
export type Precedence = 'composable' | 'legacy';

/** Each layer overrides those before it. What is malformed stays so, for the reader of mappings to refuse. */
export function overlayMappings(layers: readonly JsonObject[], precedence: Precedence): JsonObject {
  return layers.reduce((under, over) => overlayNode(under, over, precedence), {});
}

function overlayNode(under: JsonObject, over: JsonObject, precedence: Precedence): JsonObject {
  return overlayMembers(under, over, (key, below, above) => {
    if (key === 'properties' && isObject(above)) {
      return overlayProperties(isObject(below) ? below : {}, above, precedence);
    }
    if (key === 'dynamic_templates' && Array.isArray(below) && Array.isArray(above)) {
      return overlayDynamicTemplates(below, above, precedence);
    }
    return overlayValue(below, above);
  });
}

function overlayProperties(under: JsonObject, over: JsonObject, precedence: Precedence): JsonObject {
  const nodes = new Map(Object.entries(under));
  for (const [name, above] of Object.entries(over).map(undotted)) {
    const below = nodes.get(name);
    const joins = isObject(below) && isObject(above) && areJoined(below, above, precedence);
    nodes.set(name, isObject(above) ? overlayNode(joins ? below : {}, above, precedence) : above);
  }
  return Object.fromEntries(nodes);
}

/** `a.b` is the property `b` of `a`. */
function undotted([name, node]: [string, Json | undefined]): [string, Json | undefined] {
  const [first, ...rest] = name.split('.');
  if (rest.length === 0 || first === '' || rest.includes('')) return [name, node];
  return [first, { properties: { [rest.join('.')]: node } }];
}

function areJoined(below: JsonObject, above: JsonObject, precedence: Precedence): boolean {
  if (holdsFields(below) && holdsFields(above)) return true;
  return precedence === 'legacy' && (above.type ?? below.type) === below.type && above.properties === undefined;
}

function holdsFields({ type }: JsonObject): boolean {
  return type === undefined || type === 'object' || type === 'nested';
}

/** One replaces another of its name. Those of a later legacy template are tried first, and otherwise last. */
function overlayDynamicTemplates(under: Json[], over: Json[], precedence: Precedence): Json[] {
  const nameOf = (template: Json): Json => (isObject(template) ? Object.keys(template).join() : template);
  const overriding = new Map(over.map((template) => [nameOf(template), template]));
  if (precedence === 'legacy') return [...over, ...under.filter((template) => !overriding.has(nameOf(template)))];
  const known = new Set(under.map(nameOf));
  const replaced = under.map((template) => overriding.get(nameOf(template)) ?? template);
  return [...replaced, ...over.filter((template) => !known.has(nameOf(template)))];
}

function overlayValue(below: Json | undefined, above: Json | undefined): Json | undefined {
  if (!isObject(below) || !isObject(above)) return above;
  return overlayMembers(below, above, (_, inner, outer) => overlayValue(inner, outer));
}

function overlayMembers(
  under: JsonObject,
  over: JsonObject,
  overlay: (key: string, below: Json | undefined, above: Json | undefined) => Json | undefined,
): JsonObject {
  const members = new Map(Object.entries(under));
  for (const [key, above] of Object.entries(over)) members.set(key, overlay(key, members.get(key), above));
  return Object.fromEntries(members);
}
