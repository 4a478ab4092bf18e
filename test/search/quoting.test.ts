import { expect, test } from 'vitest'
import { quoteBest } from '../../src/core/responder/excerpts.ts'
import type { Reply } from '../../src/core/responder/tools.ts'
import { fenceOver } from '../fence/tree.ts'
import { folder } from '../support/files.ts'

async function cited(text: string, files: Record<string, string>): Promise<Reply['citations']> {
  const replies: Reply[] = []
  await quoteBest({
    ...fenceOver(folder(files)),
    question: async () => ({ text, earlier: [] }),
    reply: async (reply) => void replies.push(reply),
  })
  return replies[0].citations
}

test('a passage that shares one word is not quoted beside the answer', async () => {
  const files = {
    'reader.md': '# Card reader\n\nThe timeout for card reads is 37 seconds.',
    'refunds.md': '# Refunds\n\nA card refund takes five working days.',
  }
  expect(await cited('How long does a card refund take?', files)).toMatchObject([{ path: 'refunds.md' }])
})

test.each(['What is this?', 'Give me a high-level overview of the project', 'What is the main goal of this tool?'])(
  '"%s" gets the original README, without its badges',
  async (question) => {
    const files = {
      'README.es.md': 'Shop vende herramientas a los constructores.',
      'README.md': '[![Build](a.svg)](b)\n\nShop sells hardware to builders.\n\nMore.',
    }
    expect(await cited(question, files)).toEqual([{ path: 'README.md', from: 3, to: 3 }])
  },
)

test('an overview goes past an underlined title, and on into a list', async () => {
  const readme =
    'Shop - the hardware store online\n=====\n\n.. image:: a.svg\n\nShop is:\n\n- a store\n- a till\n\nMore.'
  expect(await cited('What is this repo about?', { 'README.rst': readme })).toEqual([
    { path: 'README.rst', from: 6, to: 9 },
  ])
})
