import assert from "node:assert/strict";
import { test } from "node:test";
import { difference, merged, noProperties, propertiesOf } from "../dist/properties.js";

const parsed = (text) => propertiesOf(JSON.parse(text));

test("the names that every object has are properties like any other", () => {
  const text = '{"__proto__":{"admin":true},"constructor":1,"toString":2}';
  const properties = merged(noProperties, parsed(text));
  assert.equal(JSON.stringify(properties), text);
  assert.equal(properties.admin, undefined);
  assert.equal(JSON.stringify(difference(noProperties, properties)), text);

  const removal = difference(properties, noProperties);
  assert.equal(JSON.stringify(removal), '{"__proto__":null,"constructor":null,"toString":null}');
  assert.equal(merged(properties, removal).constructor, undefined);
});

test("a game cannot change the mirror through the properties that it is given", () => {
  assert.throws(() => parsed('{"bag":[1]}').bag.push(2), TypeError);
});
