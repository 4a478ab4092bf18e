export const courier = ``
