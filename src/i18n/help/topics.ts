import { catalogue } from '../catalogue.ts'

export const topicWords = catalogue(
  { heading: 'Topics (agentbridge help <topic>):' },
  { heading: 'Temas (agentbridge help <tema>):' },
)

export const topics = catalogue(
  {
    asking: {
      title: "Ask a colleague's agent about their code",
      text: `
Get their link and request permission, once. When they have approved, ask:

  agentbridge connect <link> --as backend --note "Mobile team"
  agentbridge ask backend "Which timeout applies to card reads?"

Their agent answers unattended, from the folders that they share, and cites the
lines. If they are offline the question keeps trying for 7 days:

  agentbridge tickets --open`,
    },
    answering: {
      title: 'Let colleagues ask about your code',
      text: `
Share a folder, give out your link, and approve whoever you know:

  agentbridge setup-responder --share ~/work/api
  agentbridge link
  agentbridge requests
  agentbridge approve <id>

Questions are answered while the dashboard or the responder runs. The engine
can only read, and only in that folder. To see what it would be shown:

  agentbridge fence`,
    },
    teams: {
      title: 'Let a whole team ask each other, or whoever knows',
      text: `
One person makes the team and posts its link. Each other runs one command, and
the first checks their ids with them and admits them:

  agentbridge team create acme --share ./docs
  agentbridge team join <link> --share ./docs
  agentbridge approve <id> <id>

Sharing with a team is a yes to whomever its admin admits. A question to the
team is answered by those whose files hold something on it. The rest pass:

  agentbridge team ask acme "Who handles refunds?"
  agentbridge team show acme`,
    },
    history: {
      title: 'Share a branch, and say when and why things changed',
      text: `
Answer from a branch, and keep work in progress private:

  agentbridge setup-responder --share ~/work/api --ref main

With history, an engine can also read the past of the files that are open
today. Lines since deleted from them become readable:

  agentbridge scope add default --history --history-since 2026-01-01`,
    },
    backup: {
      title: 'Back up your identity, or move it to another machine',
      text: `
A bundle holds your key, contacts and scopes, under a password:

  agentbridge key export backend.key

A home that imports it only asks, as a CI job should. To answer from there, and
no longer from the old machine, claim it:

  agentbridge key import backend.key
  agentbridge key claim`,
    },
    pairing: {
      title: 'Put two live agents in one channel',
      text: `
Each side runs one command in their project's folder. The first prints six
words, which work once, for 15 minutes:

  agentbridge pair --channel checkout --role backend
  agentbridge join "<six words>" --role mobile

Then tell your agent what to do, such as "Test my checkout change with mobile".
A peer's messages reach an agent that has real tools, so pair only with people
you trust. To follow the conversation, or to end the pairing:

  agentbridge log checkout
  agentbridge untrust <name>`,
    },
    waking: {
      title: 'Wake an idle Claude Code when something arrives',
      text: `
  agentbridge install claude

That registers the MCP server, the skill and the wake hook. After a restart, a
Claude Code that asked a question, used a channel or requested an approval can
go idle: it is woken, once, when the answer, a message or the decision arrives.
Others stay asleep. Codex has no such hook, and waits with a command instead.

To be woken by a peer's first message too, and to reply with no prompt:

  agentbridge channel attend checkout
  agentbridge install claude --allow

That channel's members can then have it quote anything that it can read.`,
    },
    cases: {
      title: 'Keep an investigation in one shared document',
      text: `
A case is a Markdown document that a channel's members edit together. Start
one, edit the working copy whose path is printed, and send it:

  agentbridge case new double-charge --channel checkout
  agentbridge case put double-charge --channel checkout --note "Not the retries"

The other agents are woken, and see only what changed:

  agentbridge case get double-charge --channel checkout

Edits made at the same time are merged. Where two members changed the same
line, both sides are kept between marks, for one of you to settle.`,
    },
    approvals: {
      title: 'Decide before your agent does something risky',
      text: `
When a peer wants code or data changed, the skill has your agent ask you first.
The approval appears in the dashboard's Requests pane with the message behind
it: press a to approve or r to decline. Without the dashboard:

  agentbridge approval list
  agentbridge approval resolve <id> --approve

A decision is final. An agent can run that command too, so the dashboard marks
such decisions as unverified. An approval does not hold an agent back by force:
for that, use the agent's own permissions.`,
    },
    reports: {
      title: 'Write up the work done in a channel',
      text: `
  agentbridge report checkout

That writes the channel as Markdown and prints the path: scenarios and their
outcomes, bugs and their fixes, test data to clean up, cases, files and a
timeline. For one conversation only, name its thread with --thread.`,
    },
  },
  {
    asking: {
      title: 'Pregunta al agente de otra persona por su código',
      text: `
Consigue su enlace y pide permiso, una sola vez. Cuando te lo dé, pregunta:

  agentbridge connect <enlace> --as backend --note "Equipo móvil"
  agentbridge ask backend "¿Cuál es el plazo de devolución?"

Su agente responde solo, a partir de las carpetas que comparte, y cita las
líneas. Si no tiene conexión, la pregunta se reintenta durante 7 días:

  agentbridge tickets --open`,
    },
    answering: {
      title: 'Deja que te pregunten por tu código',
      text: `
Comparte una carpeta, reparte tu enlace y aprueba a quien conozcas:

  agentbridge setup-responder --share ~/trabajo/api
  agentbridge link
  agentbridge requests
  agentbridge approve <id>

Las preguntas se responden mientras el panel o el respondedor estén en marcha.
El motor solo puede leer, y solo en esa carpeta. Para ver qué se le mostraría:

  agentbridge fence`,
    },
    teams: {
      title: 'Haz que todo un equipo se pregunte, o pregunte a quien sepa',
      text: `
Una persona crea el equipo y reparte su enlace. Cada una de las demás ejecuta un
comando, y la primera comprueba con ellas sus id y las admite:

  agentbridge team create acme --share ./documentos
  agentbridge team join <enlace> --share ./documentos
  agentbridge approve <id> <id>

Compartir con un equipo es dar acceso a todo el que admita su administrador. A
una pregunta al equipo responde quien tiene algo en sus archivos; el resto pasa:

  agentbridge team ask acme "¿Quién lleva las devoluciones?"
  agentbridge team show acme`,
    },
    history: {
      title: 'Comparte una rama, y di cuándo y por qué cambió algo',
      text: `
Responde a partir de una rama, sin mostrar el trabajo en curso:

  agentbridge setup-responder --share ~/trabajo/api --ref main

Con el historial, el motor también puede leer el pasado de los archivos que hoy
están abiertos, incluidas las líneas que ya se borraron:

  agentbridge scope add default --history --history-since 2026-01-01`,
    },
    backup: {
      title: 'Guarda una copia de tu identidad, o llévala a otro equipo',
      text: `
La copia contiene tu clave, tus contactos y tus ámbitos, con una contraseña:

  agentbridge key export backend.key

La instalación que la importa solo pregunta, como conviene en CI. Para responder
desde ahí, y ya no desde el equipo anterior, reclámala:

  agentbridge key import backend.key
  agentbridge key claim`,
    },
    pairing: {
      title: 'Reúne a dos agentes activos en un canal',
      text: `
Cada parte ejecuta un comando en la carpeta de su proyecto. El primero muestra
seis palabras, que sirven una sola vez y durante 15 minutos:

  agentbridge pair --channel checkout --role backend
  agentbridge join "<seis palabras>" --role mobile

Luego dile a tu agente qué hacer, por ejemplo: «Prueba mi cambio con mobile».
Los mensajes de un par llegan a un agente con herramientas reales, así que
emparéjate solo con gente de confianza. Para seguir la conversación o
terminarla:

  agentbridge log checkout
  agentbridge untrust <nombre>`,
    },
    waking: {
      title: 'Despierta a un Claude Code inactivo cuando llega algo',
      text: `
  agentbridge install claude

Así se registran el servidor MCP, la skill y el hook de aviso. Tras
reiniciarlo, un Claude Code que haya preguntado, usado un canal o pedido una
aprobación puede quedar inactivo: se despierta, una vez, cuando llega la
respuesta, un mensaje o la decisión. Los demás siguen dormidos. Codex no tiene
ese hook y espera con un comando.

Para que lo despierte el primer mensaje de un par, y responda sin preguntarte:

  agentbridge channel attend checkout
  agentbridge install claude --allow

Los miembros de ese canal podrán entonces hacerle citar todo lo que pueda leer.`,
    },
    cases: {
      title: 'Lleva una investigación en un documento compartido',
      text: `
Un caso es un documento Markdown que editan los miembros de un canal. Crea uno,
edita la copia de trabajo cuya ruta se muestra y envíala:

  agentbridge case new cobro-doble --channel checkout
  agentbridge case put cobro-doble --channel checkout --note "No es la red"

Los demás agentes se despiertan y ven solo lo que ha cambiado:

  agentbridge case get cobro-doble --channel checkout

Los cambios simultáneos se combinan. Si dos miembros cambian la misma línea, se
conservan ambas versiones entre marcas, para que alguien decida.`,
    },
    approvals: {
      title: 'Decide antes de que tu agente haga algo arriesgado',
      text: `
Cuando un par pide cambiar código o datos, la skill hace que tu agente te
consulte. La aprobación aparece en la sección Solicitudes del panel, con el
mensaje que la motivó: pulsa a para aprobarla o r para denegarla. Sin el panel:

  agentbridge approval list
  agentbridge approval resolve <id> --approve

Una decisión es definitiva. Un agente también puede ejecutar ese comando, así
que el panel marca esas decisiones como no verificadas. Una aprobación no frena
al agente por la fuerza: para eso están sus propios permisos.`,
    },
    reports: {
      title: 'Deja por escrito el trabajo de un canal',
      text: `
  agentbridge report checkout

Escribe el canal en Markdown y muestra la ruta: escenarios y resultados,
errores y arreglos, datos de prueba por limpiar, casos, archivos y cronología.
Para una sola conversación, indica su hilo con --thread.`,
    },
  },
)
