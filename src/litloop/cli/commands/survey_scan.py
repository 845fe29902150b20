from litloop.cli.loops import stage_command

command = stage_command("survey-scan")
