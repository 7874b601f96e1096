/** Gathers a line that spans several reads. */

/** V8 lets tens of MB of dead buffers pile up before it frees them, so the last one is used again. */
let spare: Buffer | null = null
const largestSpare = 4 * 1024 * 1024

export class PartialLine {
  length = 0
  reads = 0
  #space: Buffer

  constructor() {
    this.#space = spare ?? Buffer.alloc(0)
    spare = null
  }

  get bytes(): Buffer {
    return this.#space.subarray(0, this.length)
  }

  add(bytes: Buffer): void {
    if (this.length + bytes.length > this.#space.length) {
      const held = this.bytes
      this.#space = Buffer.allocUnsafeSlow(Math.ceil(1.5 * (this.length + bytes.length)))
      this.#space.set(held)
    }
    this.#space.set(bytes, this.length)
    this.length += bytes.length
    this.reads++
  }

  /** The whole line, which is valid until another one is begun. */
  finish(end: Buffer): Buffer {
    this.add(end)
    if (this.#space.length <= largestSpare) spare = this.#space
    return this.bytes
  }
}
