import { Box, Text, type TextProps } from 'ink'
import type { ReactNode } from 'react'
import { padTo, type Row, type Tone, textOf } from './text.ts'

const STYLES: Record<Tone, TextProps> = {
  dim: { dimColor: true },
  bold: { bold: true },
  accent: { color: 'cyan' },
  good: { color: 'green' },
  warn: { color: 'yellow' },
  bad: { color: 'red' },
  heading: { color: 'cyan', bold: true },
  italic: { italic: true },
  struck: { strikethrough: true },
  link: { color: 'cyan', underline: true },
  literal: { color: 'yellow' },
  keyword: { color: 'magenta' },
  name: { color: 'cyan' },
  picture: { color: 'whiteBright', backgroundColor: 'black' },
  match: { inverse: true },
  currentMatch: { color: 'yellow', inverse: true, bold: true, underline: true },
  cursor: { inverse: true },
}

interface Props {
  /** Already cut to fit. */
  readonly row: Row
  /** Shows it as the selected one, in a bar of this width. */
  readonly bar?: number
}

export function Line({ row, bar }: Props): ReactNode {
  if (bar) return <Text inverse>{padTo(textOf(row), bar)}</Text>
  return (
    <Box>
      {row.map(({ text, tone }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a cell is known by its place alone
        <Text key={index} {...(tone && STYLES[tone])}>
          {text}
        </Text>
      ))}
    </Box>
  )
}
