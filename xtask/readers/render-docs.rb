# A JSON array of Markdown on stdin; on stdout, kramdown's array of HTML.
require "json"
require "kramdown"

# Typography changes how quotes and dashes look, and nothing else, so it is off.
options = {
  smart_quotes: "apos,apos,quot,quot",
  typographic_symbols: {
    hellip: "...", mdash: "---", ndash: "--", laquo: "<<", raquo: ">>", laquo_space: "<< ", raquo_space: " >>"
  }
}

documents = JSON.parse($stdin.read.force_encoding("UTF-8"))
print JSON.generate({ kramdown: documents.map { |text| Kramdown::Document.new(text, options).to_html } })
