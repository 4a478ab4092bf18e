/** A file that the gate has let through. Its bytes are raw: only masked text may go further. */
export interface OpenFile {
  readonly size: number
  /** The same for the same bytes, so it can be the key of a cache. It is never shown. */
  readonly version: string
  /** No more than `size`, however the file grows. */
  bytes(): Promise<Buffer>
  close(): void
}
