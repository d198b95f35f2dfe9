def test_the_hits_of_a_search_open_in_the_gms_language(gm, terminal):
    gm("note Pflaumenschnaps")
    shown = terminal("play", gm.path, "--lang", "de").sees("Helden")
    shown.send("suchen pflaume\r").sees("Gefunden", "evening #3")
    shown.send("\r").sees("Protokoll", "Notiz: Pflaumenschnaps")
