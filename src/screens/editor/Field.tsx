import { Box, Text } from 'ink'
import TextInput from 'ink-text-input'
import type { ReactNode } from 'react'
import { drawable, fitting, GLYPH, widthOf } from '../ui/text.ts'
import type { TextDraft } from './draft.ts'

interface Props {
  readonly label: string
  readonly draft: TextDraft
  readonly width: number
}

const shown = (text: string): string => drawable(text.replaceAll('\n', '↵'))
const reversed = (text: string): string => (text.match(GLYPH) ?? []).reverse().join('')
const startOf = (text: string, width: number): string =>
  widthOf(text) <= width ? text : `${text.slice(0, fitting(text, Math.max(0, width - 1)))}…`
const endOf = (text: string, width: number): string => reversed(startOf(reversed(text), width))
const ignore = (): void => {}

/** One line, which slides to keep the cursor in view. The draft takes the keys, so ink-text-input only draws. */
export function Field({ label, draft, width }: Props): ReactNode {
  const { text, cursor } = draft
  const [, next] = draft.characterAt(cursor)
  const under = shown(text.slice(cursor, next)) || ' '
  const room = Math.max(2, width - widthOf(label) - 1 - widthOf(under))
  const rest = shown(text.slice(next, next + room * 4))
  const before = endOf(
    shown(text.slice(Math.max(0, cursor - room * 4), cursor)),
    room - Math.min(widthOf(rest), room >> 2),
  )
  const after = startOf(rest, room - widthOf(before))
  return (
    <Box>
      <Text color="cyan">{label} </Text>
      <TextInput value={before} focus={false} onChange={ignore} />
      <Text inverse>{under}</Text>
      <TextInput value={after} focus={false} onChange={ignore} />
    </Box>
  )
}
