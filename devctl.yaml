# Every function that can be called. Each has its definition in funcdef/NAME.json, and one of:
#   controller   a class that plans commands for devices
#   handler      a function of the app's, which is given the acting person and checked arguments

control_light:
  controller: devctl.controllers.light.LightController
control_switch:
  controller: devctl.controllers.switch.SwitchController
control_curtain:
  controller: devctl.controllers.curtain.CurtainController
control_lock:
  controller: devctl.controllers.doors.LockController
control_garage:
  controller: devctl.controllers.doors.GarageController
control_aircon:
  controller: devctl.controllers.climate.AirconController
control_thermostat:
  controller: devctl.controllers.climate.ThermostatController
control_fan:
  controller: devctl.controllers.fan.FanController
control_humidifier:
  controller: devctl.controllers.air.HumidifierController
control_purifier:
  controller: devctl.controllers.air.PurifierController
control_vacuum:
  controller: devctl.controllers.vacuum.VacuumController
control_media:
  controller: devctl.controllers.media.MediaController
set_power:
  controller: devctl.controllers.general.PowerController
press_button:
  controller: devctl.controllers.general.ButtonController
run_scene:
  controller: devctl.controllers.general.SceneController

get_status:
  handler: smarthome.actions.status.get_status
undo:
  handler: smarthome.actions.undo.undo

set_timer:
  handler: smarthome.routines.timers.set_timer
list_timers:
  handler: smarthome.routines.timers.list_timers
cancel_timer:
  handler: smarthome.routines.timers.cancel_timer
run_routine:
  handler: smarthome.routines.routines.run_routine
save_routine:
  handler: smarthome.routines.routines.save_routine
notify:
  handler: smarthome.routines.notifications.notify
