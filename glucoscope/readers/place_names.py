"""Names that people look for, and that neither the time zone database nor Babel has. The lists are model-written."""

# By the country's code.
OTHER_COUNTRY_NAMES = {
    "AE": ("UAE",),
    "CI": ("Ivory Coast",),
    "CZ": ("Czech Republic",),
    "GB": ("UK",),
    "HK": ("Hong Kong",),
    "NL": ("Holland",),
    "TR": ("Turkey",),
    "US": ("USA", "US"),
}

# Large cities and well-known regions, by their zone. A slash parts the spellings of one place. Within a country, the
# most used zone comes first.
PLACES = {
    "Africa/Cairo": "Alexandria, Giza",
    "Africa/Casablanca": "Rabat, Marrakesh",
    "Africa/Johannesburg": "Cape Town, Durban, Pretoria",
    "Africa/Lagos": "Abuja, Kano",
    "America/New_York": (
        "Boston, Philadelphia, Washington DC, Baltimore, Pittsburgh, Atlanta, Miami, Orlando, Tampa, Charlotte, "
        "Cleveland, Columbus, Cincinnati, Portland (Maine), Massachusetts, Pennsylvania, Virginia, Ohio, "
        "Georgia (US state), St Petersburg (Florida)"
    ),
    "America/Chicago": (
        "Houston, Dallas, Austin, San Antonio, Minneapolis, St Louis, Kansas City, Nashville, Memphis, New Orleans, "
        "Milwaukee, Oklahoma City, Birmingham (Alabama), Illinois, Minnesota, Wisconsin"
    ),
    "America/Denver": "Salt Lake City, Albuquerque, El Paso, Colorado, Utah",
    "America/Los_Angeles": (
        "San Francisco, San Diego, San Jose (California), Sacramento, Seattle, Portland (Oregon), Las Vegas, California"
    ),
    "America/Phoenix": "Tucson",
    "America/Anchorage": "Fairbanks",
    "Pacific/Honolulu": "Hawaii",
    "America/Toronto": "Montreal/Montréal, Ottawa, Quebec City",
    "America/Vancouver": "Victoria (British Columbia)",
    "America/Edmonton": "Calgary, Alberta",
    "America/Mexico_City": "Guadalajara, Puebla",
    "America/Argentina/Buenos_Aires": "La Plata",
    "America/Bogota": "Medellin/Medellín, Cali",
    "America/Caracas": "Maracaibo, Valencia (Venezuela)",
    "America/Costa_Rica": "San Jose (Costa Rica)",
    "America/Guayaquil": "Quito",
    "America/Santiago": "Valparaiso/Valparaíso",
    "America/Sao_Paulo": "Rio de Janeiro, Brasilia/Brasília, Belo Horizonte, Porto Alegre, Curitiba",
    "Asia/Dubai": "Abu Dhabi",
    "Asia/Ho_Chi_Minh": "Hanoi, Saigon",
    "Asia/Jakarta": "Surabaya, Bandung",
    "Asia/Makassar": "Bali",
    "Asia/Jerusalem": "Tel Aviv, Haifa",
    "Asia/Karachi": "Lahore, Islamabad, Hyderabad (Pakistan)",
    "Asia/Kolkata": "Delhi/New Delhi, Mumbai, Bengaluru/Bangalore, Chennai, Hyderabad, Pune, Ahmedabad",
    "Asia/Kuala_Lumpur": "Penang",
    "Asia/Qatar": "Doha",
    "Asia/Riyadh": "Jeddah, Mecca",
    "Asia/Seoul": "Busan, Incheon",
    "Asia/Shanghai": "Beijing, Guangzhou, Shenzhen, Chengdu, Chongqing, Wuhan, Tianjin, Nanjing, Hangzhou",
    "Asia/Tokyo": "Osaka, Kyoto, Yokohama, Nagoya, Sapporo, Fukuoka",
    "Australia/Sydney": "Canberra, New South Wales",
    "Australia/Brisbane": "Gold Coast, Queensland",
    "Australia/Adelaide": "South Australia",
    "Australia/Perth": "Western Australia",
    "Pacific/Auckland": "Wellington, Christchurch",
    "Europe/Amsterdam": "Rotterdam, The Hague/Den Haag, Utrecht, Eindhoven",
    "Europe/Athens": "Thessaloniki",
    "Europe/Berlin": (
        "Munich/München, Hamburg, Cologne/Köln, Frankfurt, Stuttgart, Dusseldorf/Düsseldorf, Leipzig, Dresden, "
        "Dortmund, Essen, Bremen, Hanover/Hannover, Nuremberg/Nürnberg"
    ),
    "Europe/Brussels": "Antwerp, Ghent, Leuven",
    "Europe/Copenhagen": "Aarhus, Odense",
    "Europe/Dublin": "Cork, Galway",
    "Europe/Helsinki": "Tampere, Turku",
    "Europe/Istanbul": "Ankara, Izmir",
    "Europe/Kyiv": "Kiev, Kharkiv, Odesa, Lviv",
    "Europe/Lisbon": "Porto",
    "Europe/London": (
        "England, Scotland, Wales, Great Britain/Britain, Manchester, Birmingham, Leeds, Liverpool, Bristol, "
        "Sheffield, Glasgow, Edinburgh, Cardiff, Belfast, Oxford"
    ),
    "Europe/Madrid": "Barcelona, Valencia, Seville/Sevilla, Bilbao, Malaga/Málaga, Zaragoza",
    "Atlantic/Canary": "Las Palmas, Tenerife",
    "Europe/Moscow": "St Petersburg/Saint Petersburg, Kazan",
    "Europe/Oslo": "Bergen, Trondheim",
    "Europe/Paris": "Lyon, Marseille, Toulouse, Nice, Nantes, Strasbourg, Bordeaux, Lille, Montpellier",
    "Europe/Prague": "Brno",
    "Europe/Rome": "Milan/Milano, Naples/Napoli, Turin/Torino, Florence/Firenze, Bologna, Venice, Padua, Palermo",
    "Europe/Stockholm": "Gothenburg/Göteborg, Malmo/Malmö, Uppsala",
    "Europe/Vienna": "Graz, Salzburg, Linz, Innsbruck",
    "Europe/Warsaw": "Krakow/Kraków, Wroclaw/Wrocław, Gdansk/Gdańsk, Poznan/Poznań",
    "Europe/Zurich": "Geneva/Genève, Basel, Bern, Lausanne",
}
