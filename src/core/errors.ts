/**
 * Every expected failure, by code, with the facts that a face needs to put it into words. Each area adds its own codes
 * to this interface, and the catalogue does not compile until it has a sentence and a hint for all of them.
 */
export interface ErrorDetails {
  ambiguous_id: { id: string; matches: string[] }
  invalid_value: { name: string; value: string; expected: string }
  system: { cause: string; path?: string }
}

export type ErrorCode = keyof ErrorDetails

/** The details of a code that has none. */
export type NoDetails = Record<string, never>

export class BridgeError<Code extends ErrorCode = ErrorCode> extends Error {
  constructor(
    readonly code: Code,
    readonly details: ErrorDetails[Code],
  ) {
    super(code)
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code))
}

/** Undefined if it throws: for a failure whose reason changes nothing. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** A code such as ENOSPC, because an error's message may quote a question or a file. */
export function causeOf(error: unknown): string {
  const { code, name } = (error ?? {}) as NodeJS.ErrnoException
  return String(code ?? name)
}
