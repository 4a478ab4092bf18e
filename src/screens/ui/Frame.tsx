import { Box } from 'ink'
import type { ReactNode } from 'react'
import { Line } from './Line.tsx'
import { cutRow, dim, rowWidth } from './text.ts'

export interface FrameLook {
  readonly title: string
  /** In the bottom border. */
  readonly footer?: string
  readonly focused?: boolean
  /** With no sides, so that the mouse selects the text alone. */
  readonly open?: boolean
}

export interface EdgeProps extends Omit<FrameLook, 'title' | 'footer'> {
  readonly edge: 'top' | 'sides' | 'bottom'
  readonly label?: string
  readonly width: number
}

const SPACE = { text: ' ' }
/** Two corners, two spaces, and a little of the line. */
export const AROUND_LABEL = 6

/** One row of a frame. The focused one has a heavier line, so that it shows without colour. */
export function FrameEdge({ edge, label = '', focused, open, width }: EdgeProps): ReactNode {
  const cell = edge === 'bottom' ? dim(label) : { text: label, tone: focused ? ('bold' as const) : undefined }
  const words = cutRow([cell], width - AROUND_LABEL)
  return (
    <Box width={width} height={1}>
      <Box
        width={width}
        height={1}
        borderStyle={focused ? 'bold' : 'round'}
        borderColor={focused ? 'cyan' : 'gray'}
        borderTop={edge === 'top'}
        borderBottom={edge === 'bottom'}
        borderLeft={!open}
        borderRight={!open}
      />
      {words.length > 0 && (
        <Box position="absolute" marginLeft={edge === 'top' ? 1 : width - rowWidth(words) - 4}>
          <Line row={[SPACE, ...words, SPACE]} />
        </Box>
      )}
    </Box>
  )
}
