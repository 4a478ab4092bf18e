// The process in which documents are parsed. It gets bytes and gives text, and opens no shared file.
import { Worker } from 'node:worker_threads'
import { packagePath } from '../../package.ts'
import type { Extraction } from './extract.ts'
import { type DocumentFormat, MAX_TEXT_BYTES } from './formats.ts'
import { TooLarge } from './parsers/lines.ts'

const PARSERS: Record<DocumentFormat, (bytes: Uint8Array) => Promise<string>> = {
  pdf: async (bytes) => (await import('./parsers/pdf.ts')).pdfText(bytes),
  docx: async (bytes) => (await import('./parsers/word.ts')).wordText(bytes),
  xlsx: async (bytes) => (await import('./parsers/sheets.ts')).sheetsText(bytes),
  pptx: async (bytes) => (await import('./parsers/slides.ts')).slidesText(bytes),
  html: async (bytes) => (await import('./parsers/html.ts')).pageText(bytes),
  notebook: async (bytes) => (await import('./parsers/notebook.ts')).notebookText(bytes),
}

async function extraction(format: DocumentFormat, bytes: Uint8Array): Promise<Extraction> {
  try {
    const text = await PARSERS[format](bytes)
    if (text.length > MAX_TEXT_BYTES) return { problem: 'too_large' }
    return text.trim()
      ? {
          text: text
            .replace(/\r\n?/g, '\n')
            .replace(/\n{3,}/g, '\n\n')
            .replace(/^\n+/, '')
            .trimEnd(),
        }
      : { problem: 'no_text' }
  } catch (error) {
    return { problem: error instanceof TooLarge ? 'too_large' : 'damaged' }
  }
}

process.on('message', async ({ format, bytes }: { format: DocumentFormat; bytes: Uint8Array }) => {
  process.send?.(await extraction(format, bytes))
})
process.on('disconnect', () => process.exit())
new Worker(packagePath('dist/watchdog-thread.js'), { workerData: process.ppid, execArgv: [] })
