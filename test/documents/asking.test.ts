// Through the built command, since bundling and the parsers' process are part of what is tested.
import { expect, test } from 'vitest'
import { pdf } from '../fence/documents.ts'
import { json, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { mcp } from '../support/mcp.ts'
import { introduce, person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { paragraph, run, shape, sheetRow, slides, table, word, workbook } from './office.ts'

const SECRET = 'pumpkinladder'

/** Each file, a question that only it answers, and what the answer must show. */
const CASES: [file: string, data: string | Buffer, question: string, shown: RegExp][] = [
  ['a.csv', `system,notes,Password (current)\nwiki,"main\nsite",${SECRET}`, 'wiki main site', /site",\[masked\]/],
  ['a.yml', `kind: Secret\nstringData:\n  upstream: ${SECRET}`, 'stringData upstream', /upstream: \[masked\]/],
  ['a.json', `[{"value": "${SECRET}",\n"name": "PAYMENTS_API_KEY"}]`, 'payments', /"value": "\[masked\]"/],
  ['a.xml', `<p><name>keystore.password</name>\n<value>${SECRET}</value></p>`, 'keystore', /<value>\[masked\]/],
  ['a.java', `DriverManager.getConnection(url, "shop", "${SECRET}");`, 'DriverManager', /"shop", "\[masked\]"/],
  ['a.ini', `usuario_bd = tienda\nclave_bd = ${SECRET}`, 'tienda', /clave_bd = \[masked\]/],
  ['a.docx', word(table(['Device', 'Password'], ['router', SECRET])), 'router', /Password.*router \| \[masked\]/s],
  ['b.docx', word(paragraph(run('The kiln is 9000.'), run(SECRET, '<w:vanish/>'))), 'kiln', /9000\./],
  ['a.pdf', pdf(['The reim-', 'bursement is 40.']), 'reimbursement', /The reimbursement\n/],
  ['a.xlsx', workbook([{ name: 'Caps', xml: sheetRow('City', 'Taxi') + sheetRow('Oslo', '13') }]), 'Oslo', /Taxi.*13/s],
  ['a.pptx', slides([`<p:sld>${shape('The launch is in May')}</p:sld>`]), 'launch', /in May/],
  ['a.html', '<p>La facturaci&oacute;n electr&oacute;nica</p>', 'electrónica', /facturación electrónica/],
  [
    'a.log',
    Buffer.from("up\nuser José's session began\nmailbox purged", 'latin1'),
    'mailbox purged',
    /\[masked\]\W+mailbox/,
  ],
]

test('an answer quotes every format as it is shown, and none of its secrets', async () => {
  const { url } = await testRelay()
  const [mobile, backend] = [await person('mobile', url), await person('backend', url)]
  await introduce(mobile, backend)
  const shared = folder(Object.fromEntries(CASES.map(([file, data]) => [file, data])))
  await json(backend, 'setup-responder', '--share', shared, '--engine', 'excerpts', '--yes')
  start(backend, 'responder')
  const { call } = await mcp(mobile)
  for (const [, , question, shown] of CASES) {
    const ticket = await call('ask_contact', { contact: 'backend', question, wait_seconds: 50 })
    expect(ticket.answer.text).toMatch(shown)
    expect(JSON.stringify(ticket)).not.toContain(SECRET)
  }
}, 120_000)
