export const responder = ``
