/** Reads a `.zst` file as if it were its contents, holding one piece at a time. */
import { pipeline, Readable } from 'node:stream'
import { createZstdDecompress } from 'node:zlib'
import { messageOf } from '../../shared/errors.ts'
import { type Chunk, FileError, type FileInfo, type Files } from '../../shared/observation.ts'

export function isCompressed(path: string): boolean {
  return path.endsWith('.zst')
}

async function* compressedPieces(files: Files, path: string): AsyncGenerator<Uint8Array> {
  for (let offset = 0; ;) {
    const { bytes } = await files.read(path, offset, 256 * 1024)
    if (bytes.length === 0) return
    offset += bytes.length
    yield bytes
  }
}

export class Decompressor {
  #pieces: AsyncIterator<Buffer, undefined> | null = null
  #held = Buffer.alloc(0)
  #heldAt = 0

  /** Cheap while offsets only grow. Until the end is reached, the file's `size` is just more than was read. */
  async read(files: Files, file: FileInfo, offset: number, limit: number): Promise<Chunk> {
    if (this.#pieces === null || offset < this.#heldAt) {
      const stream = pipeline(Readable.from(compressedPieces(files, file.path)), createZstdDecompress(), () => {})
      this.#pieces = (stream as AsyncIterable<Buffer, undefined>)[Symbol.asyncIterator]()
      this.#held = Buffer.alloc(0)
      this.#heldAt = 0
    }
    try {
      while (this.#heldAt + this.#held.length <= offset + limit) {
        const { value } = await this.#pieces.next()
        if (value === undefined) break
        const dropped = Math.min(this.#held.length, offset - this.#heldAt)
        this.#held = Buffer.concat([this.#held.subarray(dropped), value])
        this.#heldAt += dropped
      }
    } catch (error) {
      this.#pieces = null
      throw error instanceof FileError ? error : new FileError('failed', `Can't decompress it: ${messageOf(error)}`)
    }
    const start = offset - this.#heldAt
    return {
      bytes: this.#held.subarray(start, start + limit),
      file: { ...file, size: this.#heldAt + this.#held.length },
    }
  }
}
