import { type Contents, decode, MAX_TEXT_BYTES } from '../documents/contents.ts'
import { maskSecrets } from '../mask/secrets.ts'

export async function contentsFrom(file: {
  name: string
  size: number
  key?: string
  bytes(): Buffer | Promise<Buffer>
}): Promise<Contents> {
  if (file.size > MAX_TEXT_BYTES) return { problem: 'too_large' }
  const contents = decode(await file.bytes())
  return contents.problem ? contents : { text: await maskSecrets(contents.text) }
}
