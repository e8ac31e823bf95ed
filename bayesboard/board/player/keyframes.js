// Reads what keyframes.py writes.
const isObject = (value) => value?.constructor === Object;

function patched(old, patch) {
  const whole = { ...old };
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) delete whole[name];
    else whole[name] = isObject(value) && isObject(old[name]) ? patched(old[name], value) : value;
  }
  return whole;
}

// A batch's first keyframe is whole, and each other is a patch on the one before.
export function unpack(batch) {
  const keyframes = [];
  for (const patch of batch) keyframes.push(patched(keyframes.at(-1) ?? {}, patch));
  return keyframes;
}

export function decode(column) {
  if (Array.isArray(column)) return column;
  const text = atob(column);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i += 1) bytes[i] = text.charCodeAt(i);
  return new Float64Array(bytes.buffer);
}

export function encode(numbers) {
  return btoa(Array.from(new Uint8Array(numbers.buffer), (byte) => String.fromCharCode(byte)).join(""));
}
