// What a file's name says about how it is read.

export const MAX_TEXT_BYTES = 8 * 1024 * 1024
export const MAX_DOCUMENT_BYTES = 32 * 1024 * 1024

export type DocumentFormat = 'pdf' | 'docx' | 'xlsx' | 'pptx' | 'html' | 'notebook'

const FORMATS: Readonly<Record<string, DocumentFormat>> = {
  pdf: 'pdf',
  docx: 'docx',
  xlsx: 'xlsx',
  pptx: 'pptx',
  html: 'html',
  htm: 'html',
  xhtml: 'html',
  ipynb: 'notebook',
}

const MEDIA_AND_BUILDS =
  /\.(?:png|jpe?g|gif|webp|avif|heic|bmp|ico|icns|tiff?|psd|mp[34]|m4[av]|mov|avi|mkv|webm|wav|ogg|flac|woff2?|[ot]tf|eot|zip|t?gz|bz2|xz|zst|7z|rar|jar|war|whl|dmg|iso|exe|dll|so|dylib|o|a|class|pyc|wasm|node|rlib|tar|cpio|deb|rpm|apk|pack|bundle|sqlite3?|db|mdb|pst|parquet|pkl|npy|onnx|safetensors|gguf)$/i
const OTHER_DOCUMENTS = /\.(?:doc|xls|ppt|xlsb|xlsm|docm|pptm|od[tspg]|pages|numbers|epub|msg|one|vsdx?)$/i
const JSON_FILE = /\.(?:json[c5l]?|ndjson|geojson|arb|har)$/i

/** A line of a JSON file that matches this reads differently from its bytes. It is valid for ripgrep too. */
export const ESCAPE_HINT = String.raw`\\u[0-9a-fA-F]{4}`

export function formatOf(name: string): DocumentFormat | undefined {
  const extension = /\.([a-z]+)$/i.exec(name)?.[1]?.toLowerCase() ?? ''
  return Object.hasOwn(FORMATS, extension) ? FORMATS[extension] : undefined
}

/** Its text is extracted, so its bytes say nothing of what a search would find in it. */
export function isDocument(name: string): boolean {
  return formatOf(name) !== undefined
}

/** It is text as well as a document, so both forms are scanned for secrets. */
export function isMarkup(format: DocumentFormat | undefined): boolean {
  return format === 'html' || format === 'notebook'
}

/** Its `\u` escapes are read as the characters that they stand for. */
export function isJson(name: string): boolean {
  return JSON_FILE.test(name)
}

/** A picture, a sound, an archive or a program. It is never opened. */
export function isBinary(name: string): boolean {
  return MEDIA_AND_BUILDS.test(name)
}

/** A document in a format that we have no parser for. It is never opened. */
export function isUnsupported(name: string): boolean {
  return OTHER_DOCUMENTS.test(name)
}

/** Spells out each `\u` escape, but for those that would end a string or a line, or could not be seen. */
export function unescapeJson(text: string): string {
  return text.replace(/\\\\|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|\\u[\da-f]{4}/gi, (escaped) => {
    const units = escaped.split(/\\u/i).slice(1)
    const character = String.fromCharCode(...units.map((hex) => Number.parseInt(hex, 16)))
    return /^[^"\\\p{C}\p{Zl}\p{Zp}\ufffd]$/u.test(character) ? character : escaped
  })
}
