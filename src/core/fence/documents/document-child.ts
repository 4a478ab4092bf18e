// The process in which documents are parsed. It gets bytes and gives text, and opens no shared file.
import { Worker } from 'node:worker_threads'
import { packagePath } from '../../package.ts'
import type { Extraction, ParseRequest } from './extract.ts'
import { type DocumentFormat, MAX_TEXT_BYTES } from './formats.ts'
import { TooLarge } from './parsers/lines.ts'
import { OfficeFile } from './parsers/office.ts'
import { textWithUnseen } from './parsers/unseen.ts'

function officeText({ bytes, withUnseen }: ParseRequest, read: (file: OfficeFile) => string): string {
  return withUnseen ? textWithUnseen(bytes, read) : read(new OfficeFile(bytes))
}

const PARSERS: Record<DocumentFormat, (request: ParseRequest) => Promise<string>> = {
  pdf: async ({ bytes, withUnseen }) => (await import('./parsers/pdf.ts')).pdfText(bytes, withUnseen),
  docx: async (request) => officeText(request, (await import('./parsers/word.ts')).wordText),
  xlsx: async (request) => officeText(request, (await import('./parsers/sheets.ts')).sheetsText),
  pptx: async (request) => officeText(request, (await import('./parsers/slides.ts')).slidesText),
  html: async ({ bytes }) => (await import('./parsers/html.ts')).pageText(bytes),
  notebook: async ({ bytes }) => (await import('./parsers/notebook.ts')).notebookText(bytes),
}

async function extraction(request: ParseRequest): Promise<Extraction> {
  try {
    const text = await PARSERS[request.format](request)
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

process.on('message', async (request: ParseRequest) => process.send?.(await extraction(request)))
process.on('disconnect', () => process.exit())
new Worker(packagePath('dist/watchdog-thread.js'), { workerData: process.ppid, execArgv: [] }).unref()
