// Cases that are given as typed arrays, in the form that the engine reads.

type Unsigned = Uint8Array | Uint8ClampedArray | Uint16Array | Uint32Array | BigUint64Array;
type Signed = Int8Array | Int16Array | Int32Array | BigInt64Array;

/** The last axis is the fastest. With an empty shape it is one number. */
export interface NdArray {
  data: Unsigned | Signed | Float32Array | Float64Array;
  shape: number[];
}

export interface ArrayCase {
  id: string;
  reference: NdArray;
  prediction: NdArray;
  /** In millimetres, one for each axis. Default 1. */
  spacing?: number[];
}

function described({ data, shape }: NdArray, name: string): object {
  const type: string = data[Symbol.toStringTag];
  if (!/^((Big)?(Int|Uint)|Float(32|64))/.test(type)) {
    throw new TypeError(
      `The data of the ${name} is no typed array of integers or 32 or 64-bit floats.`,
    );
  }
  const whole = shape.every((length) => Number.isInteger(length) && length > 0);
  if (!whole || shape.reduce((count, length) => count * length, 1) !== data.length) {
    throw new TypeError(`The ${name} has ${data.length} values, and the shape [${shape}].`);
  }
  return {
    bytes: new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
    width: data.BYTES_PER_ELEMENT,
    isFloat: type.startsWith("Float"),
    isSigned: type.includes("Int"),
    shape,
  };
}

function* describedCases(cases: Iterable<ArrayCase>): Generator<object, undefined> {
  for (const { id, reference, prediction, spacing = [] } of cases) {
    yield {
      id: String(id),
      reference: described(reference, `reference of case ${id}`),
      prediction: described(prediction, `prediction of case ${id}`),
      spacing: Array.from(spacing, Number),
    };
  }
}

/** Lets `score` take the cases one by one. What the caller throws does not cross the engine. */
export function feed<T>(cases: Iterable<ArrayCase>, score: (next: () => unknown) => T): T {
  const rest = describedCases(cases);
  const thrown: unknown[] = [];
  const answer = score(() => {
    try {
      return rest.next().value;
    } catch (error) {
      thrown.push(error);
      return undefined;
    }
  });
  if (thrown.length > 0) throw thrown[0];
  return answer;
}
