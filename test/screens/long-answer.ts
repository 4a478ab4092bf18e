const steps = Array.from({ length: 56 }, (_, index) => `${index + 1}. Check gateway number ${index + 1}.`)

/** A hundred lines, with all that an engine writes. */
export const LONG_ANSWER = `# Retries for card reads

A read is retried **three times**, with a
pause that doubles each time. The policy is in
\`reader/retry.ts\`, and [the runbook](https://wiki.example/runbook) says when to change it.

## The code

\`\`\`ts
// Only errors that may pass are retried.
export async function readCard(terminal: Terminal, attempts = 3): Promise<Card> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await terminal.read({ timeout: 30_000 })
    } catch (error) {
      if (attempt === attempts || !isTransient(error)) throw new ReadFailed('The card could not be read', { cause: error })
      await sleep(2 ** attempt * 100)
    }
  }
}
\`\`\`

## Timeouts

| Terminal | Timeout | When it is offline |
|---|--:|---|
| Countertop | 30 s | Queues the payment, and sends it once the line is back |
| Mobile | 45 s | Declines |
| Kiosk 漢字 | 120 s | Asks for another card |

> Never raise a timeout
> above two minutes.

- Transient errors
  - a busy gateway
  - a dropped line
- Everything else fails at once

## Rolling it out

${steps.join('\n')}

That is the whole configuración.
It ends here.`
