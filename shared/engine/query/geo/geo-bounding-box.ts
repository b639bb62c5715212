import { boxContains, parseBox } from '../../geo/box.js';
import { geoQuery } from './geo-query.js';

export const geoBoundingBox = geoQuery((options) => {
  // Both ways to run the query give the same hits.
  options.choice('type', ['memory', 'indexed']);
  return (json, validate) => {
    const given = parseBox(json);
    const { lat: top, lon: left } = validate({ lat: given.top, lon: given.left });
    const { lat: bottom, lon: right } = validate({ lat: given.bottom, lon: given.right });
    const goesAllRound = given.right - given.left >= 360;
    const box = { top, bottom, left: goesAllRound ? -180 : left, right: goesAllRound ? 180 : right };
    return { top, bottom, contains: (lat, lon) => boxContains(box, lat, lon) };
  };
});
